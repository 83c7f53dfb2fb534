/** Changes to one canvas, which keep it a valid JSON Canvas. */
import { Failure } from "../common/failure.ts";
import { JsonFault } from "../common/notebook/json_spans.ts";
import { type Canvas, type CanvasChanges, isNoteNode } from "./canvas_file.ts";
import { cardHeight, cardSize } from "./card_size.ts";
import { CARD, COLOR_CODES } from "../common/board/choices.ts";
import { ListEditor } from "./item_list.ts";
import { stretchDown } from "./make_room.ts";
import { FreeSpace, type Point } from "../common/board/space.ts";
import type { CanvasEdge, CanvasNode, Note } from "../common/board/types.ts";

export class CanvasEditor {
  readonly name: string;
  readonly nodes: ListEditor<CanvasNode>;
  readonly edges: ListEditor<CanvasEdge>;
  readonly #base: Canvas;
  #result?: { canvas: Canvas; changes?: CanvasChanges };

  constructor(name: string, base: Canvas) {
    this.name = name;
    this.nodes = new ListEditor(base.nodes);
    this.edges = new ListEditor(base.edges);
    this.#base = base;
  }

  /** Gives each note that is not here yet a card in free space, near the point if there is one. */
  place(notes: readonly Note[], at?: Point): void {
    const space = new FreeSpace(this.nodes.all, notes.length, at);
    for (const note of notes) {
      const there = this.nodes.get(note.id);
      if (isNoteNode(there)) continue;
      if (there) {
        const id = JSON.stringify(note.id);
        throw new Failure("already_exists", `Another node here has the id ${id}. Change the id in ${note.path}.`);
      }
      const box = space.take(cardSize(note));
      const { text, color } = looksOf(note);
      this.nodes.set(note.id, { type: "text", text, ...box, color, noteboard: { kind: "note" } });
    }
  }

  /** Gives a note's card the note's link and colour. */
  follow(note: Note): void {
    if (isNoteNode(this.nodes.get(note.id))) this.nodes.set(note.id, looksOf(note));
  }

  /** Makes a card as high as its note has become, unless the person had made it too small on purpose. */
  grow(old: Note, note: Note): void {
    const card = this.nodes.get(note.id);
    if (!isNoteNode(card)) return;
    const [needed, height] = [old, note].map((one) => cardHeight(one, card.width));
    const isCropped = card.height < needed && card.height !== CARD.height;
    if (height > Math.max(needed, card.height) && !isCropped) stretchDown(this.nodes, card, height);
  }

  /** Gives the cards back those of the edges whose other end is here too. */
  reconnect(ids: readonly string[], edges: readonly CanvasEdge[]): void {
    for (const edge of edges) {
      const ends = [edge.fromNode, edge.toNode];
      const belongs = ends.some((id) => ids.includes(id)) && ends.every((id) => this.nodes.get(id));
      if (belongs && !this.edges.get(edge.id)) this.edges.set(edge.id, edge);
    }
  }

  /** Their edges go with them. */
  removeNodes(ids: readonly string[]): void {
    const gone = new Set(ids.filter((id) => this.nodes.get(id)));
    for (const id of gone) this.nodes.remove(id);
    for (const { id, fromNode, toNode } of this.edges.all) {
      if (gone.has(fromNode) || gone.has(toNode)) this.edges.remove(id);
    }
  }

  /** No change may follow. There are no `changes` if all came to nothing. */
  finish(): { canvas: Canvas; changes?: CanvasChanges } {
    if (this.#result) return this.#result;
    const changes = { nodes: this.nodes.changes, edges: this.edges.changes };
    if (changes.nodes.length + changes.edges.length === 0) return this.#result = { canvas: this.#base };
    try {
      return this.#result = { canvas: this.#base.apply(changes), changes };
    } catch (error) {
      if (!(error instanceof JsonFault)) throw error;
      throw new Failure("invalid_file", `The canvas ${JSON.stringify(this.name)} is nested too deeply. Mend the file.`);
    }
  }

  /** What a reply says of the canvas. No change may follow. */
  get outcome(): { canvas: string; canvasVersion: string } {
    return { canvas: this.name, canvasVersion: this.finish().canvas.version };
  }
}

function looksOf({ path, color }: Note): { text: string; color?: string } {
  return { text: `[[${path.replace(/\.md$/i, "")}]]`, color: COLOR_CODES[color] };
}
