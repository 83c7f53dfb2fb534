import type { CanvasEdge, CanvasNode } from "../../../server/common/board/types.ts";
import { DraftStore } from "../../kit/draft_store.ts";
import type { Session } from "../session.ts";
import type { CanvasEdit } from "./layout.ts";

const RETRY_MS = 3_000;

/** Free text or a label that is being typed. It has its item whole, which may be new or be removed meanwhile. */
export interface Caption {
  readonly canvas: string;
  readonly node?: CanvasNode;
  readonly edge?: CanvasEdge;
  readonly before: string;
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

  inherit(): void {
    this.#store.inherit((stored) => stored.forEach((caption) => this.#save(caption)));
  }

  begin(item: Pick<Caption, "node" | "edge">): void {
    void this.end();
    const before = String((item.node?.type === "text" ? item.node.text : (item.node ?? item.edge)!.label) ?? "");
    this.open = { ...item, canvas: this.#session.model.facts.canvas, before, text: before };
    this.#session.changed();
  }

  type(text: string, height?: number): void {
    Object.assign(this.open!, { text, height });
    this.#unsaved.add(this.open!);
    this.#store.write([...this.#unsaved]);
    this.#session.changed();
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

  async #save(caption: Caption, isRetry = false): Promise<void> {
    const { model } = this.#session;
    this.#unsaved.add(caption);
    this.#store.write([...this.#unsaved]);
    try {
      const canvas = model.facts.canvases.includes(caption.canvas) ? caption.canvas : model.facts.canvas;
      if (caption.text !== caption.before) await model.edit(this.#editFor(caption), canvas);
      this.#unsaved.delete(caption);
      this.#store.write([...this.#unsaved]);
    } catch (error) {
      if (!isRetry) this.#session.report(error, this.#session.text.captionKept);
      setTimeout(() => this.#isClosed || this.#save(caption, true), RETRY_MS);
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
