/** The nodes or the edges of a canvas, and changes to them. */
import { isRecord } from "../common/is_record.ts";
import type { Layout, MemberValue } from "../common/notebook/json_splice.ts";
import { ListText, type Piece } from "./list_text.ts";

export type Json = Readonly<Record<string, unknown>>;

/** How one item changed. A side is null where there was no item, and has only the keys that differ where both had. */
export interface ItemChange {
  readonly id: string;
  readonly before: Json | null;
  readonly after: Json | null;
  /** Where a removed item stood, or a new one goes. A new one without it goes last. */
  readonly index?: number;
}

interface Slot<Item> {
  readonly json: unknown;
  /** What it means. One that means nothing, or repeats an id, stays in the file unseen. */
  readonly item?: Item;
}

/** Makes sense of an item as a file has it. */
export type Reader<Item> = (json: Json & { id: string }) => Item;

export class ItemList<Item extends { readonly id: string }> {
  readonly items: readonly Item[];
  readonly read: Reader<Item>;
  readonly #slots: readonly Slot<Item>[];
  readonly #indexes = new Map<string, number>();

  static of<Item extends { readonly id: string }>(values: readonly unknown[], read: Reader<Item>): ItemList<Item> {
    const hasId = (json: unknown): json is Json => isRecord(json) && ["string", "number"].includes(typeof json.id);
    return new ItemList(
      values.map((json) => ({ json, item: hasId(json) ? read({ ...json, id: `${json.id}` }) : undefined })),
      read,
    );
  }

  private constructor(slots: readonly Slot<Item>[], read: Reader<Item>) {
    slots.forEach(({ item }, index) => item && !this.#indexes.has(item.id) && this.#indexes.set(item.id, index));
    this.items = Array.from(this.#indexes.values(), (index) => slots[index].item!);
    this.read = read;
    this.#slots = slots;
  }

  get(id: string): Item | undefined {
    return this.#slots[this.indexOf(id)]?.item;
  }

  jsonOf(id: string): Json | undefined {
    return this.#slots[this.indexOf(id)]?.json as Json | undefined;
  }

  indexOf(id: string): number {
    return this.#indexes.get(id) ?? -1;
  }

  /** `bytes` is this list as its file has it, which `layout` describes the place of. `parts` are the new list's. */
  apply(
    changes: readonly ItemChange[],
    bytes: Uint8Array,
    layout: Layout,
  ): { list: ItemList<Item>; parts: Uint8Array[] } {
    const text = new ListText(bytes, layout);
    const slotOf = (id: string, json: Json): Slot<Item> => ({ json, item: this.read({ ...json, id }) });
    let slots: (Slot<Item> | null)[] = this.#slots.slice();
    let pieces: (Piece | null)[] = this.#slots.map((_, index) => index);
    for (const { id, before, after } of changes) {
      if (!before) continue;
      const index = this.indexOf(id);
      const values = Object.fromEntries(Object.keys({ ...before, ...after }).map((key) => [key, after?.[key]]));
      slots[index] = after && slotOf(id, withValues(this.jsonOf(id)!, values));
      pieces[index] = after && text.changed(index, values as Record<string, MemberValue>);
    }
    [slots, pieces] = [slots.filter(Boolean), pieces.filter((piece) => piece !== null)];
    const place = ({ index = Number.MAX_SAFE_INTEGER }: ItemChange): number => index;
    const added = changes.filter(({ before }) => !before).sort((a, b) => place(a) - place(b));
    for (const change of added) {
      slots.splice(place(change), 0, slotOf(change.id, change.after!));
      pieces.splice(place(change), 0, text.serialise(change.after));
    }
    return { list: new ItemList(slots as Slot<Item>[], this.read), parts: text.join(pieces as Piece[]) };
  }
}

/** An undefined value drops its key. */
export function withValues(json: Json, values: Json): Json {
  return Object.fromEntries(Object.entries({ ...json, ...values }).filter(([, value]) => value !== undefined));
}

export const isSame = (a: unknown, b: unknown): boolean => a === b || JSON.stringify(a) === JSON.stringify(b);

/** Gathers changes to a list, and shows the list as it would then be. */
export class ListEditor<Item extends { readonly id: string }> {
  readonly #base: ItemList<Item>;
  readonly #edits = new Map<string, { json: Json; item: Item; index?: number } | null>();

  constructor(base: ItemList<Item>) {
    this.#base = base;
  }

  get all(): readonly Item[] {
    if (this.#edits.size === 0) return this.#base.items;
    const untouched = this.#base.items.filter(({ id }) => !this.#edits.has(id));
    return [...untouched, ...[...this.#edits.values()].flatMap((edit) => edit?.item ?? [])];
  }

  get(id: string): Item | undefined {
    return this.#edits.has(id) ? this.#edits.get(id)?.item : this.#base.get(id);
  }

  jsonOf(id: string): Json | undefined {
    return this.#edits.has(id) ? this.#edits.get(id)?.json : this.#base.jsonOf(id);
  }

  /** Sets keys of an item, or adds it at `index`. An undefined value drops its key. */
  set(id: string, values: Json, index: number | undefined = this.#edits.get(id)?.index): void {
    const json = withValues(this.jsonOf(id) ?? { id }, values);
    this.#edits.set(id, { json, item: this.#base.read({ ...json, id }), index });
  }

  remove(id: string): void {
    this.#edits.set(id, null);
  }

  get changes(): ItemChange[] {
    return [...this.#edits].flatMap(([id, edit]): ItemChange[] => {
      const old = this.#base.jsonOf(id);
      if (!old) return edit ? [{ id, before: null, after: edit.json, index: edit.index }] : [];
      if (!edit) return [{ id, before: old, after: null, index: this.#base.indexOf(id) }];
      const keys = Object.keys({ ...old, ...edit.json }).filter((key) => !isSame(old[key], edit.json[key]));
      const part = (json: Json): Json => Object.fromEntries(Object.entries(json).filter(([key]) => keys.includes(key)));
      return keys.length > 0 ? [{ id, before: part(old), after: part(edit.json) }] : [];
    });
  }
}
