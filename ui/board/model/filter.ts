import { searchTextOf, wordsOf } from "../../../server/common/board/search_text.ts";
import type { CanvasNode, Note } from "../../../server/common/board/types.ts";
import { foldText } from "../../../server/common/fold_text.ts";

/** What a node that is not a note says. */
export function captionOf({ text, label, file, url }: CanvasNode): string {
  return String(text ?? label ?? file ?? url ?? "");
}

/** Passes what has every word of the query, and any of the tags. */
export class Filter {
  readonly #words: readonly string[];

  constructor(readonly query = "", readonly tags: ReadonlySet<string> = new Set()) {
    this.#words = wordsOf(query);
  }

  get isOn(): boolean {
    return this.#words.length > 0 || this.tags.size > 0;
  }

  passesNote(note: Note): boolean {
    return this.#hasTag(note.tags) && this.#words.every((word) => searchTextOf(note).whole.includes(word));
  }

  passesNode(node: CanvasNode): boolean {
    const caption = foldText(captionOf(node));
    return this.#hasTag([node.noteboard?.sourceTag ?? ""]) && this.#words.every((word) => caption.includes(word));
  }

  #hasTag(tags: readonly string[]): boolean {
    return this.tags.size === 0 || tags.some((tag) => this.tags.has(tag));
  }
}

/** Each tag with the number of notes that have it, the commonest first. */
export function countTags(notes: Iterable<Note>): [tag: string, count: number][] {
  const counts = new Map<string, number>();
  for (const { tags } of notes) for (const tag of tags) counts.set(tag, (counts.get(tag) ?? 0) + 1);
  return [...counts].sort(([a, many], [b, more]) => more - many || a.localeCompare(b));
}
