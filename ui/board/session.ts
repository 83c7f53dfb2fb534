/// <reference lib="dom" />
import { GRID } from "../../server/common/board/choices.ts";
import type { Box, CanvasEdge, CanvasNode, ListedNote, Side } from "../../server/common/board/types.ts";
import { Listeners } from "../../server/common/listeners.ts";
import type { PanelContext } from "../kit/context.ts";
import { recall, remember } from "../kit/storage.ts";
import { showError } from "../kit/toast.ts";
import { boundsOf, contains, type Point } from "./canvas/geometry.ts";
import { type View, Viewport } from "./canvas/viewport.ts";
import type { BoardHost } from "./host.ts";
import { BoardModel } from "./model/board_model.ts";
import { Captions } from "./model/captions.ts";
import { Drafts } from "./model/drafts.ts";
import { captionOf, Filter } from "./model/filter.ts";
import type { CanvasEdit } from "./model/layout.ts";
import { Settings } from "./model/settings.ts";
import { text } from "./text.ts";

const READABLE_ZOOM = 0.7;

export type Sheet = "library" | "history" | "settings";

/** An edge that is being drawn from `node`, or one of whose ends is being moved while the other stays there. */
export interface Link {
  readonly node: string;
  readonly side?: Side;
  readonly moved?: { readonly edge: string; readonly end: "from" | "to" };
  readonly to?: Point;
  readonly target?: { readonly node: string; readonly side?: Side };
}

/** What shows only during a gesture. */
export interface Passing {
  readonly boxes?: ReadonlyMap<string, Box>;
  readonly marquee?: Box;
  readonly link?: Link;
}

export interface Frame extends HTMLElement {
  readonly context: PanelContext;
  readonly host?: BoardHost;
  focusPart(part: "canvas" | "search" | "sheet"): Promise<void>;
}

/** All that the parts of one board share. */
export class Session {
  readonly model: BoardModel;
  readonly settings: Settings;
  readonly viewport = new Viewport();
  /** Both need to know the root, so they are made when the board has loaded. */
  drafts!: Drafts;
  captions!: Captions;
  /** Ids of nodes and edges. */
  selection: ReadonlySet<string> = new Set();
  passing: Passing = {};
  filter = new Filter();
  /** What is beside the canvas when no note is. */
  sheet?: Sheet;
  libraryScope: "unplaced" | "elsewhere" = "unplaced";
  isHandTool = false;
  readonly #listeners = new Listeners<[isPassing: boolean]>();
  readonly #closed = new AbortController();
  #canvas?: string;
  #awaited?: { readonly isReady: () => boolean; readonly work: () => void };

  constructor(readonly frame: Frame, readonly api = frame.context.api) {
    this.model = new BoardModel(api, () => this.#onModel());
    this.settings = new Settings(this.model, () => this.changed());
    const { signal } = this.#closed;
    // The host says on connecting whether it has a board at all.
    signal.addEventListener("abort", api.onConnection(() => this.model.isLoaded || this.changed()));
    addEventListener("pagehide", () => this.#rememberView(), { signal });
    addEventListener("beforeunload", (event) => this.#isTypingSafe || event.preventDefault(), { signal });
  }

  get text(): ReturnType<typeof text> {
    return text(this.frame.context.language);
  }

  get isReadOnly(): boolean {
    return this.frame.context.readOnly;
  }

  get selectedNodes(): CanvasNode[] {
    return [...this.selection].flatMap((id) => this.model.layout.nodes.get(id) ?? []);
  }

  get selectedEdges(): CanvasEdge[] {
    return this.model.layout.edgeList.filter(({ id }) => this.selection.has(id));
  }

  get selectedNotes(): ListedNote[] {
    return this.selectedNodes.flatMap((node) => this.model.noteOn(node) ?? []);
  }

  /** `isPassing` says that only the canvas needs to be drawn again. */
  listen(listener: (isPassing: boolean) => void): () => void {
    return this.#listeners.add(listener);
  }

  changed(isPassing = false): void {
    this.#listeners.tell(isPassing);
  }

  set(changes: Partial<Pick<Session, "filter" | "libraryScope" | "isHandTool">>): void {
    Object.assign(this, changes);
    this.changed();
  }

  /** Puts it beside the canvas, in place of whatever is there. */
  showSheet(sheet?: Sheet): void {
    this.sheet = sheet;
    this.drafts.show();
    this.changed();
    void this.frame.focusPart(sheet ? "sheet" : "canvas");
  }

  /** A note gives way to the sheet that it covered. */
  closeSheet(): void {
    this.showSheet(this.drafts.open && this.sheet);
  }

  select(ids: Iterable<string>): void {
    this.selection = new Set(ids);
    this.changed();
  }

  showPassing(passing: Passing): void {
    this.passing = passing;
    this.changed(true);
  }

  boxOf(node: CanvasNode): Box {
    return this.passing.boxes?.get(node.id) ?? node;
  }

  titleOf(node: CanvasNode): string {
    if (node.noteboard?.kind === "note") return this.model.noteOn(node)?.title ?? this.text.missingNote;
    return captionOf(node).replace(/^[#\s]+/, "").split("\n", 1)[0] || (node.type === "group" ? this.text.group : "");
  }

  passesFilter(node: CanvasNode): boolean {
    const note = this.model.noteOn(node);
    return note ? this.filter.passesNote(note) : this.filter.passesNode(node);
  }

  isDimmed(node: CanvasNode): boolean {
    return this.filter.isOn && node.type !== "group" && !this.passesFilter(node);
  }

  snap(value: number): number {
    const step = this.settings.values.snap ? GRID : 1;
    return Math.round(value / step) * step;
  }

  edit(edit: CanvasEdit): void {
    this.model.edit(edit).catch((error) => this.report(error));
  }

  report(error: unknown, attempt?: string): void {
    showError(this.frame, error, attempt);
  }

  /** Does what the person asked for, and tells them if it fails. */
  attempt(work: () => unknown): Promise<unknown> {
    return Promise.try(work).catch((error) => this.report(error));
  }

  fit(nodes: readonly Box[] = this.model.layout.nodeList): void {
    if (nodes.length > 0) this.viewport.fit(boundsOf(nodes));
    else this.viewport.set({ x: 0, y: 0, zoom: 1 });
  }

  /** Changes the view once the host's events have caught up. Only the latest such wish counts. */
  when(isReady: () => boolean, work: () => void): void {
    this.#awaited = isReady() ? undefined : { isReady, work };
    if (!this.#awaited) work();
  }

  /** Selects a node and shows it large enough to read, as soon as it is on the canvas. */
  reveal(id: string): void {
    this.when(() => this.model.layout.nodes.has(id), () => {
      const node = this.model.layout.nodes.get(id)!;
      if (this.isDimmed(node)) this.filter = new Filter();
      this.select([id]);
      const { zoom, visible, size } = this.viewport;
      if (zoom < READABLE_ZOOM || size.width === 0 || !contains(visible, node)) this.viewport.fit(node);
    });
  }

  /** A note that was made a moment ago may not have been heard of yet, so this waits for it too. */
  revealNote(id: string): void {
    const { model } = this;
    this.when(() => model.notes.has(id), () => {
      // In a narrow box a sheet would cover it.
      this.sheet = undefined;
      this.drafts.show(model.layout.nodes.has(id) ? undefined : this.drafts.of(model.notes.get(id)!));
      this.reveal(id);
    });
  }

  #rememberView(): void {
    if (this.#canvas !== undefined && this.viewport.size.width > 0) remember(this.#viewKey, this.viewport.view);
  }

  async flush(): Promise<void> {
    await Promise.all([this.drafts?.flush(), this.captions?.end()]);
  }

  close(): void {
    this.#rememberView();
    this.#closed.abort();
    this.model.close();
    void Promise.all([this.drafts?.close(), this.captions?.close()]);
  }

  get #isTypingSafe(): boolean {
    return !this.model.isLoaded || (this.drafts.isSafe && this.captions.isSafe);
  }

  get #root(): string {
    return this.api.hello?.root ?? "";
  }

  get #viewKey(): string {
    return `board-view:${this.#root}:${this.#canvas}`;
  }

  #onModel(): void {
    if (!this.drafts) {
      this.drafts = new Drafts(this, this.#root);
      this.captions = new Captions(this, this.#root);
      if (!this.api.hello?.readOnly) { for (const typing of [this.drafts, this.captions]) typing.inherit(); }
    }
    this.drafts.follow();
    this.captions.follow();
    if (this.model.facts.canvas !== this.#canvas) this.#enterCanvas();
    if (this.#awaited) this.when(this.#awaited.isReady, this.#awaited.work);
    this.changed();
  }

  #enterCanvas(): void {
    const { canvas } = this.model.facts;
    this.#rememberView();
    this.#canvas = canvas;
    this.selection = new Set();
    this.passing = {};
    void this.captions.end();
    const last = this.settings.values.openingView === "last" ? recall<View>(this.#viewKey) : undefined;
    if (last && [last.x, last.y, last.zoom].every(Number.isFinite)) this.viewport.set(last);
    else this.fit();
  }
}
