/** The nodes or the edges of a canvas, each of which keeps the bytes that it was read from. */
import { isRecord } from "../notebook/format.ts";
import { concat, encode, scan, spaceBefore } from "../notebook/json_spans.ts";
import { deeper, type Layout, marginOf, type MemberValue, setMembers } from "../notebook/json_splice.ts";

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
  bytes?: Uint8Array;
}

/** Makes sense of an item as a file has it. */
export type Reader<Item> = (json: Json & { id: string }) => Item;

export class ItemList<Item extends { readonly id: string }> {
  readonly items: readonly Item[];
  readonly read: Reader<Item>;
  readonly #slots: readonly Slot<Item>[];
  readonly #indexes = new Map<string, number>();
  #manner?: { lead: string; trail: string; isIndented: boolean };

  static of<Item extends { readonly id: string }>(values: readonly unknown[], read: Reader<Item>): ItemList<Item> {
    const hasId = (json: unknown): json is Json => isRecord(json) && ["string", "number"].includes(typeof json.id);
    return new ItemList(
      values.map((json) => ({ json, item: hasId(json) ? read({ ...json, id: `${json.id}` }) : undefined })),
      read,
    );
  }

  private constructor(slots: readonly Slot<Item>[], read: Reader<Item>) {
    const items: Item[] = [];
    slots.forEach(({ item }, index) => {
      if (!item || this.#indexes.has(item.id)) return;
      this.#indexes.set(item.id, index);
      items.push(item);
    });
    this.items = items;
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

  /** `bytes` is this list as its file has it, which `layout` describes the place of. */
  apply(
    changes: readonly ItemChange[],
    bytes: Uint8Array,
    layout: Layout,
  ): { list: ItemList<Item>; bytes: Uint8Array } {
    const manner = this.#manner ??= this.#study(bytes, layout);
    const inner = { margin: marginOf(manner.lead), step: layout.step };
    const slotOf = (id: string, json: Json, bytes: Uint8Array): Slot<Item> => ({
      json,
      bytes,
      item: this.read({ ...json, id }),
    });
    const kept: (Slot<Item> | undefined)[] = [...this.#slots];
    for (const { id, before, after } of changes) {
      if (!before) continue;
      const values = Object.fromEntries(Object.keys({ ...before, ...after }).map((key) => [key, after?.[key]]));
      const old = kept[this.indexOf(id)]!;
      kept[this.indexOf(id)] = after
        ? slotOf(
          id,
          withValues(old.json as Json, values),
          setMembers(old.bytes!, values as Record<string, MemberValue>, inner),
        )
        : undefined;
    }
    const slots = kept.filter((slot) => slot !== undefined);
    const place = ({ index = Number.MAX_SAFE_INTEGER }: ItemChange): number => index;
    for (const change of changes.filter(({ before }) => !before).sort((a, b) => place(a) - place(b))) {
      const text = JSON.stringify(change.after, null, manner.isIndented ? inner.step : "");
      slots.splice(place(change), 0, slotOf(change.id, change.after!, encode(text.replaceAll("\n", inner.margin))));
    }
    const list = new ItemList(slots, this.read);
    list.#manner = manner;
    const [opening, separator] = [encode(`[${manner.lead}`), encode(`,${manner.lead}`)];
    const parts: Uint8Array[] = [];
    for (const slot of slots) parts.push(parts.length === 0 ? opening : separator, slot.bytes!);
    return { list, bytes: concat([...parts, encode(slots.length > 0 ? `${manner.trail}]` : "[]")]) };
  }

  /** Finds each item's bytes, which only a list that is changed needs. */
  #study(bytes: Uint8Array, layout: Layout): { lead: string; trail: string; isIndented: boolean } {
    if (this.#slots.length === 0) {
      return { lead: deeper(layout).margin, trail: layout.margin, isIndented: layout.margin !== "" };
    }
    const { items } = scan(bytes);
    items.forEach(({ start, end }, index) => this.#slots[index].bytes = bytes.subarray(start, end));
    return {
      lead: spaceBefore(bytes, items[0].start),
      trail: spaceBefore(bytes, bytes.length - 1),
      isIndented: this.#slots[0].bytes!.includes(0x0a),
    };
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
