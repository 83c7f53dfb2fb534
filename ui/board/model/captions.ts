import { typedTextOf } from "../../../server/common/board/caption.ts";
import type { CanvasEdge, CanvasNode } from "../../../server/common/board/types.ts";
import { isOvertaken } from "../../kit/autosave.ts";
import { DraftStore } from "../../kit/draft_store.ts";
import { type Choice, mergeTexts } from "../../kit/text_merge.ts";
import type { Session } from "../session.ts";
import type { CanvasEdit } from "./layout.ts";

const RETRY_MS = 3_000;
/** For the event of the change that got in first. */
const CATCH_UP_MS = 500;

/** Free text or a label that is being typed. It has its item whole, which may be new or be removed meanwhile. */
export interface Caption {
  readonly canvas: string;
  readonly node?: CanvasNode;
  readonly edge?: CanvasEdge;
  /** The text on the canvas that the typing goes on from. */
  before: string;
  text: string;
  /** What free text needs, where that is more than it has. */
  height?: number;
}

/** Typing on the canvas itself. It is saved when it ends, and the browser holds a copy until then. */
export class Captions {
  open?: Caption;
  readonly #unsaved = new Set<Caption>();
  readonly #session: Session;
  readonly #store: DraftStore<Caption>;
  #isClosed = false;

  constructor(session: Session, name: string) {
    this.#session = session;
    this.#store = new DraftStore(`captions:${name}`);
  }

  get isSafe(): boolean {
    return this.#store.isSafe;
  }

  /** The canvas's text, while it overlaps with what is being typed. */
  get clashingText(): string | undefined {
    const theirs = this.open && this.#textOnCanvas(this.open);
    return theirs === this.open?.before ? undefined : theirs;
  }

  inherit(): void {
    this.#store.inherit((stored) => stored.forEach((caption) => this.#save(caption)));
  }

  begin(item: Pick<Caption, "node" | "edge">): void {
    void this.end();
    const before = typedTextOf((item.node ?? item.edge)!);
    this.open = { ...item, canvas: this.#session.model.facts.canvas, before, text: before };
    this.#session.changed();
  }

  type(text: string, height?: number): void {
    Object.assign(this.open!, { text, height });
    this.#unsaved.add(this.open!);
    this.follow();
    this.#store.write([...this.#unsaved]);
    this.#session.changed();
  }

  follow(): void {
    if (this.open) this.#merge(this.open);
  }

  resolve(choice: Choice): void {
    this.#merge(this.open!, choice);
    this.type(this.open!.text, this.open!.height);
  }

  async end(): Promise<void> {
    const caption = this.open;
    if (!caption) return;
    this.open = undefined;
    this.#session.changed();
    await this.#save(caption);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.end();
    this.#store.close();
  }

  #textOnCanvas({ canvas, node, edge }: Caption): string | undefined {
    const { facts, layout } = this.#session.model;
    const item = node ? layout.nodes.get(node.id) : layout.edges.get(edge!.id);
    return item && canvas === facts.canvas ? typedTextOf(item) : undefined;
  }

  /** Takes in what someone else has made of the text. An overlap needs a `choice`. */
  #merge(caption: Caption, choice?: Choice): void {
    const theirs = this.#textOnCanvas(caption) ?? caption.before;
    if (theirs === caption.before) return;
    const isLabel = caption.node?.type !== "text";
    const merge = mergeTexts({ base: caption.before, mine: isLabel ? caption.text.trim() : caption.text, theirs });
    if (merge.overlaps && !choice) return;
    const text = merge[choice ?? "mine"];
    Object.assign(caption, { before: theirs, text: isLabel ? text.replaceAll("\n", " / ") : text });
  }

  /** The person has left it, so there is nobody to ask: where the texts overlap, both are kept. */
  async #save(caption: Caption, isRetry = false): Promise<void> {
    const { model } = this.#session;
    this.#merge(caption, "both");
    this.#unsaved.add(caption);
    this.#store.write([...this.#unsaved]);
    try {
      const canvas = model.facts.canvases.includes(caption.canvas) ? caption.canvas : model.facts.canvas;
      const expected = { id: (caption.node ?? caption.edge)!.id, text: caption.before };
      if (caption.text !== caption.before) await model.edit({ ...this.#editFor(caption), expected }, canvas);
      this.#unsaved.delete(caption);
      this.#store.write([...this.#unsaved]);
    } catch (error) {
      if (!isRetry && !isOvertaken(error)) this.#session.report(error, this.#session.text.captionKept);
      setTimeout(
        () => this.#isClosed || this.#save(caption, true),
        isOvertaken(error) && !isRetry ? CATCH_UP_MS : RETRY_MS,
      );
    }
  }

  #editFor({ node, edge, text, height }: Caption): CanvasEdit {
    const label = text.trim() ? { label: text.trim() } : { unset: ["label"] };
    if (!node) return { edges: [{ id: edge!.id, ...label }] };
    const item = this.#session.model.layout.nodes.has(node.id) ? { id: node.id } : node;
    if (node.type !== "text") return { nodes: [{ ...item, ...label }] };
    return text.trim() ? { nodes: [{ ...item, text, ...height && { height } }] } : { removeNodes: [node.id] };
  }
}
