/// <reference lib="dom" />
import type { Card } from "../../server/common/card.ts";
import type { ChatCall, PresentNotebook } from "../../server/common/chat_card.ts";
import { Failure } from "../../server/common/failure.ts";
import { knownCellsOf } from "../card/known_cells.ts";
import { Autosave, isOvertaken } from "../kit/autosave.ts";
import { DraftStore } from "../kit/draft_store.ts";
import { codeOf } from "../kit/error_code.ts";
import type { ChatHost } from "./chat_host.ts";
import { type Draft, LiveCell } from "./live_cell.ts";

const PACE = { pauseMs: 800, longestUnsavedMs: 5_000 };
/** A chat passes on no events, so a card in view asks. */
const POLL_MS = { busy: 500, idle: 4_000 };
/** How often a save is merged with another writer's and sent again. */
const SAVE_ATTEMPTS = 3;

/** Keeps a call's card in step with its notebook, and does what the person asks of its cells. */
export class LiveCard {
  readonly cells: readonly LiveCell[];
  /** The server's last answer. */
  present?: PresentNotebook;
  /** Why the last read failed. Until one succeeds, nothing is known of the present. */
  failure?: unknown;
  readonly #host: ChatHost;
  readonly #card: Card;
  readonly #call: ChatCall;
  readonly #onChange: () => void;
  /** Reads wait in its line too, so that an answer is never older than a save. */
  readonly #autosave = new Autosave(() => this.save(), PACE);
  readonly #store: DraftStore<Draft>;
  #keptDrafts: string;
  #isInView = false;
  #poll?: ReturnType<typeof setTimeout>;

  /** `card` has a path. */
  constructor(host: ChatHost, card: Card, call: ChatCall, onChange: () => void) {
    this.#host = host;
    this.#card = card;
    this.#call = call;
    this.#onChange = onChange;
    this.cells = card.cells.flatMap((cell) =>
      cell.id && cell.index !== undefined && !cell.marks.includes("deleted") && !call.isPreview
        ? new LiveCell(cell.id, cell)
        : []
    );
    // The agent stopped waiting, but the person has yet to see how the run ends.
    const pending = this.cells.find(({ past }) => past.marks.includes("unfinished") || past.marks.includes("queued"));
    if (pending) pending.isLive = true;
    this.#store = new DraftStore(`card:${call.id}`);
    const drafts = (host.app.getHostContext()?.viewState?.drafts ?? []) as Draft[];
    this.#keptDrafts = JSON.stringify(drafts);
    this.#restore(drafts);
    this.#store.inherit((drafts) => {
      this.#restore(drafts);
      this.#changed();
      this.refresh();
    });
  }

  get path(): string {
    return this.present?.path ?? this.#card.path!;
  }

  get #mayChange(): boolean {
    return this.cells.length > 0 || Boolean(this.#card.stale?.length);
  }

  set isInView(isInView: boolean) {
    this.#isInView = isInView;
    clearTimeout(this.#poll);
    if (isInView && this.#mayChange) this.refresh();
    else this.save();
  }

  refresh(): Promise<void> {
    return this.#autosave.enqueue(() => this.#read());
  }

  async show(cell: LiveCell, isLive: boolean): Promise<void> {
    cell.isLive = isLive;
    cell.runFailure = undefined;
    this.#changed();
    if (isLive) await this.refresh();
  }

  type(cell: LiveCell, text: string): void {
    cell.type(text);
    cell.runFailure = undefined;
    this.#autosave.typed();
    this.#changed();
  }

  /** For what the person decides about a draft. */
  settle(decide: () => void): Promise<void> {
    decide();
    this.#changed();
    return this.save();
  }

  /** A failure is not tried again by itself, since the chat may ask the person about each call. */
  save(): Promise<void> {
    this.#autosave.cancel();
    return this.#autosave.enqueue(async () => {
      const due = this.cells.filter(({ isDueToSave }) => isDueToSave);
      for (const cell of due) await this.#save(cell);
      if (due.some(({ saveFailure }) => !saveFailure)) await this.#read();
    });
  }

  /** Runs the code that the person sees, and no other. */
  run(cell: LiveCell): Promise<void> {
    const shownRev = cell.isLive && cell.base ? undefined : cell.past.rev;
    const { outsideChanges } = cell;
    cell.isLive = true;
    cell.isRestored = false;
    return this.#act(cell, async () => {
      await this.#save(cell);
      if (cell.isUnsaved && (cell.theirs || cell.saveFailure)) return;
      const expectedRevision = shownRev ?? cell.base!.rev;
      // The editor has lines by now that the person had not seen when they asked.
      if (shownRev === undefined && cell.outsideChanges !== outsideChanges) {
        throw new Failure("revision_conflict", "The cell has changed.");
      }
      await this.#host.call("card_run", { ...this.#addressOf(cell), expectedRevision });
    });
  }

  stop(cell: LiveCell): Promise<void> {
    return this.#act(cell, () => this.#host.call("card_stop", this.#addressOf(cell)));
  }

  #addressOf(cell: LiveCell): { path: string; cellId: string } {
    return { path: this.path, cellId: cell.now?.id ?? cell.id };
  }

  #act(cell: LiveCell, work: () => Promise<void>): Promise<void> {
    cell.runFailure = undefined;
    return this.#autosave.enqueue(async () => {
      await work().catch((error) => cell.runFailure = error);
      await this.#read();
    });
  }

  async #save(cell: LiveCell): Promise<void> {
    for (let attempt = 1; attempt <= SAVE_ATTEMPTS && cell.isDueToSave; attempt++) {
      const { source, base } = cell;
      try {
        // A text with masks is refused, and the read that follows brings its secrets back.
        const input = { ...this.#addressOf(cell), source, expectedRevision: base!.isMasked ? "masked" : base!.rev };
        cell.base = { source, ...await this.#host.call("card_save", input) };
        cell.saveFailure = undefined;
        break;
      } catch (error) {
        // The cell may have changed, or the notebook been renamed.
        const isOutdated = isOvertaken(error) || codeOf(error) === "not_found";
        if (isOutdated) await this.#read();
        cell.saveFailure = cell.isDueToSave ? error : undefined;
        if (!isOutdated) break;
      }
    }
    this.#changed();
  }

  async #read(): Promise<void> {
    clearTimeout(this.#poll);
    const { stale = [] } = this.#card;
    // In a notebook that stores no ids, another host finds a cell by its code, which may have changed since the call.
    const known = knownCellsOf(this.#card).map((past) => {
      const { now, base } = this.cells.find(({ id }) => id === past.id) ?? {};
      return { ...past, index: now?.index ?? past.index, rev: now?.rev ?? base?.rev ?? past.rev };
    });
    const others = stale.filter(({ id }) => !known.some((one) => one.id === id));
    try {
      const present = await this.#host.call("card_read", {
        path: this.path,
        time: this.#call.time,
        cells: [...known, ...others.map((name) => ({ ...name, rev: "", text: "" }))],
        shown: this.cells.filter(({ isLive }) => isLive).map(({ id, outputs }) => ({ id, outputsRev: outputs?.rev })),
      });
      this.present = { ...present, definitions: present.definitions ?? this.present?.definitions };
      this.failure = undefined;
      for (const cell of this.cells) cell.take(present.cells.find(({ was }) => was === cell.id) ?? null);
    } catch (error) {
      this.failure = error;
    }
    this.#changed();
    // Each look for a notebook that is gone searches the root.
    if (!this.#isInView || this.failure || !this.present?.path || !this.#mayChange) return;
    const isBusy = this.cells.some((cell) => cell.isLive && cell.isBusy);
    this.#poll = setTimeout(() => this.refresh(), isBusy ? POLL_MS.busy : POLL_MS.idle);
  }

  #restore(drafts: readonly Draft[]): void {
    for (const draft of drafts) this.cells.find(({ id }) => id === draft.cellId)?.restore(draft);
  }

  /** A chat may draw a card anew at any moment. Not all keep a card's state, and not all give it the same origin again. */
  #changed(): void {
    this.#onChange();
    const drafts = this.cells.flatMap(({ draft }) => draft ?? []);
    this.#store.write(drafts);
    const { app } = this.#host;
    const json = JSON.stringify(drafts);
    if (json === this.#keptDrafts || !app.getHostCapabilities()?.viewState) return;
    this.#keptDrafts = json;
    app.setViewState(drafts.length > 0 ? { drafts } : null).catch(() => {});
  }
}
