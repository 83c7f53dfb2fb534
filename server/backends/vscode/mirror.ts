import { Cell } from "../../common/notebook/cell.ts";
import type { CellChange } from "../../common/notebook/changes.ts";
import { fingerprint } from "../../common/notebook/fingerprint.ts";
import { joinText } from "../../common/notebook/format.ts";
import { isRecord } from "../../common/is_record.ts";
import { identifyCells, isValidId } from "../../common/notebook/identify.ts";
import { encode } from "../../common/bytes.ts";
import { CELL_LAYOUT, serialise } from "../../common/notebook/json_splice.ts";
import type { CellFields, Notebook } from "../../common/notebook/notebook.ts";
import { parseNotebook } from "../../common/notebook/parse.ts";
import type { CellJson, CellKey, Pulled } from "../../common/vscode/protocol.ts";

const NO_BYTES = new Uint8Array();

/** Whether two values of a field differ in more than how VS Code serialises them. */
function differs(field: string, ours: unknown, theirs: unknown): boolean {
  if (ours === theirs) return false;
  if (field === "source") return joinText(ours).replaceAll("\r\n", "\n") !== joinText(theirs);
  const plain = (value: unknown): unknown =>
    field === "metadata" ? { ...isRecord(value) && value, vscode: undefined } : value;
  return fingerprint(plain(ours)) !== fingerprint(plain(theirs));
}

/** The host's copy of a notebook that is open in VS Code. A cell that says what it did before stays the same object. */
export class Mirror {
  notebook?: Notebook;
  /** Kept for cells that have gone too, since an undo brings their keys back. */
  readonly #ids = new Map<CellKey, string>();
  #keys = new Map<string, CellKey>();

  keyOf(id: string): CellKey | undefined {
    return this.#keys.get(id);
  }

  cellAt(key: CellKey): Cell | undefined {
    const id = this.#ids.get(key);
    return id !== undefined && this.#keys.get(id) === key ? this.notebook?.cell(id) : undefined;
  }

  /** Takes the result of the host's own edit, with the keys that its cells now have. */
  become(notebook: Notebook, order?: readonly CellKey[]): void {
    this.notebook = notebook;
    if (!order) return;
    this.#keys = new Map(notebook.cells.map(({ id }, index) => [id, order[index]]));
    for (const [id, key] of this.#keys) this.#ids.set(key, id);
  }

  /** The first pull is whole, and `earlier` is then what another store had, whose handles are kept. */
  take({ frame, order, cells }: Pulled, earlier?: Notebook): Notebook {
    const previous = this.notebook ?? earlier;
    const hasNewId = ([key, { id }]: [CellKey, CellJson]): boolean => isValidId(id) && id !== this.cellAt(key)?.json.id;
    const hasNewFrame = frame !== undefined && fingerprint(frame) !== fingerprint(this.notebook?.fields);
    if (order || hasNewFrame || Object.entries(cells).some(hasNewId)) {
      const keys = order ?? previous!.cells.map(({ id }) => this.#keys.get(id)!);
      this.become(this.#rebuild(frame ?? previous!.fields, keys, cells, previous), keys);
    } else {
      const changes = Object.entries(cells).flatMap(([key, json]): CellChange[] => {
        const old = this.cellAt(key);
        const cell = old && revised(previous!, old, json);
        return cell && cell !== old ? [{ kind: "replace", cell }] : [];
      });
      if (changes.length > 0) this.notebook = previous!.apply(changes);
    }
    return this.notebook!;
  }

  #rebuild(fields: object, order: readonly CellKey[], sent: Pulled["cells"], previous?: Notebook): Notebook {
    const empty = parseNotebook(encode(`${JSON.stringify({ cells: [], ...fields }, null, 1)}\n`));
    const ids = this.#identify(order, sent, previous?.cells ?? []);
    const cells = order.map((key, index) => {
      const [id, json] = [ids[index], sent[key]];
      const old = this.cellAt(key) ?? previous?.cell(id);
      if (!old) return new Cell(id, serialise(json, CELL_LAYOUT), json);
      const cell = old.id === id ? old : empty.revise(new Cell(id, old.bytes, old.json), { id });
      return json ? revised(empty, cell, json) : cell;
    });
    const isSame = previous?.cells.length === cells.length && cells.every((cell, at) => cell === previous.cells[at]);
    if (isSame && !previous.upgraded && fingerprint(previous.fields) === fingerprint(fields)) return previous;
    return empty.apply(cells.reverse().map((cell) => ({ kind: "insert", cell, after: null })));
  }

  /** A stored id counts unless an older cell has it, as after a paste. Then comes the id that the key had before. */
  #identify(order: readonly CellKey[], sent: Pulled["cells"], previous: readonly Cell[]): string[] {
    const ids = new Map<CellKey, string>();
    const taken = new Set<string>();
    const claim = (key: CellKey, id: unknown): void => {
      if (ids.has(key) || !isValidId(id) || taken.has(id)) return;
      ids.set(key, id);
      taken.add(id);
    };
    for (const key of order) if (!sent[key] || sent[key].id === this.#ids.get(key)) claim(key, this.#ids.get(key));
    for (const key of order) claim(key, sent[key]?.id);
    for (const key of order) claim(key, this.#ids.get(key));
    if (ids.size === order.length) return order.map((key) => ids.get(key)!);
    const described = order.map((key) => {
      const { cell_type, source } = sent[key] ?? this.cellAt(key)!.json;
      return new Cell("", NO_BYTES, { id: ids.get(key), cell_type, source });
    });
    return identifyCells(described, previous).map(({ id }) => id);
  }
}

function revised(notebook: Notebook, cell: Cell, sent: CellJson): Cell {
  const { outputs = [], execution_count = null } = cell.json;
  const json: CellJson = sent.cell_type === "code" ? { outputs, execution_count, ...sent } : sent;
  const fields = Object.keys({ ...cell.json, ...json })
    .filter((field) => field !== "id" && differs(field, cell.json[field], json[field]));
  if (fields.length === 0) return cell;
  const values = fields.map((field) => [field, field === "source" ? joinText(json.source) : json[field]]);
  return notebook.revise(cell, Object.fromEntries(values) as CellFields);
}
