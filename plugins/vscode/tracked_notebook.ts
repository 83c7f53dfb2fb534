import * as vscode from "vscode";
import { Turns } from "../../server/common/turns.ts";
import type { CellKey, Pulled, Selection } from "../../server/common/vscode/protocol.ts";
import { dataOf, exportCells, isGarbled, languageOf } from "./nbformat.ts";

/** How long the serializer gets to copy execution counts into the metadata, from where a save takes them. */
const COUNT_PATIENCE_MS = 3_000;

export function keyOf(cell: vscode.NotebookCell): CellKey {
  return cell.document.uri.fragment;
}

/** A notebook that has a tab: what has changed since the host last asked, and whose changes those were. */
export class TrackedNotebook {
  readonly document: vscode.NotebookDocument;
  readonly uri: string;
  selection: Selection = "unknown";
  isBusy = false;
  /** The cells whose results the host itself is writing, and so need not hear of. */
  readonly heldCells = new Set<vscode.NotebookCell>();
  editedByPersonAt = 0;
  readonly #onChange: () => void;
  readonly #events = new vscode.EventEmitter<vscode.NotebookDocumentChangeEvent | undefined>();
  /** Each with whether its outputs have changed too. */
  readonly #changed = new Map<vscode.NotebookCell, boolean>();
  readonly #ran = new Set<vscode.NotebookCell>();
  #byKey?: Map<CellKey, vscode.NotebookCell>;
  #isReordered = false;
  #hasNewFrame = false;
  #isEdited = false;
  #hasTold = false;
  #isEditing = false;
  #claims = 0;
  #owesSave = false;
  #isClosed = false;
  readonly #turns = new Turns();

  constructor(document: vscode.NotebookDocument, onChange: () => void) {
    this.document = document;
    this.uri = document.uri.toString();
    this.#onChange = onChange;
  }

  /** Fires with nothing when the notebook closes. */
  get onDidChange(): vscode.Event<vscode.NotebookDocumentChangeEvent | undefined> {
    return this.#events.event;
  }

  /** Whether text or order differs from the last pull. */
  get isEdited(): boolean {
    return this.#isEdited;
  }

  cell(key: CellKey): vscode.NotebookCell | undefined {
    this.#byKey ??= new Map(this.document.getCells().map((cell) => [keyOf(cell), cell]));
    return this.#byKey.get(key);
  }

  take(event: vscode.NotebookDocumentChangeEvent): void {
    const { contentChanges, cellChanges, metadata } = event;
    if (contentChanges.length > 0) [this.#byKey, this.#isReordered] = [undefined, true];
    for (const cell of contentChanges.flatMap(({ addedCells }) => addedCells)) this.mark(cell, true);
    for (const { cell, outputs, executionSummary } of cellChanges) {
      this.mark(cell, outputs !== undefined && !this.heldCells.has(cell));
      if (this.#claims > 0 && executionSummary?.success !== undefined) this.#ran.add(cell);
    }
    this.#hasNewFrame ||= metadata !== undefined;
    if (contentChanges.length > 0 || cellChanges.some(({ document }) => document)) {
      this.#isEdited = true;
      if (!this.#isEditing) this.notePersonsEdit();
    }
    this.#tell();
    this.#events.fire(event);
  }

  /** Saving is theirs from here on. */
  notePersonsEdit(): void {
    [this.#owesSave, this.editedByPersonAt] = [false, Date.now()];
  }

  mark(cell: vscode.NotebookCell, withOutputs: boolean): void {
    this.#changed.set(cell, withOutputs || this.#changed.get(cell) === true);
    this.#tell();
  }

  close(): void {
    this.#isClosed = true;
    this.#events.fire(undefined);
  }

  async pull(whole: boolean): Promise<Pulled> {
    const { document } = this;
    const changed = whole
      ? document.getCells().map((cell) => [cell, true] as const)
      : [...this.#changed].filter(([cell]) => this.cell(keyOf(cell)) === cell);
    const { nbformat = 4, nbformat_minor = 5, metadata = {} } = document.metadata;
    const rest = {
      isDirty: document.isDirty,
      frame: whole || this.#hasNewFrame ? { metadata, nbformat, nbformat_minor } : undefined,
      order: whole || this.#isReordered ? document.getCells().map(keyOf) : undefined,
    };
    this.#changed.clear();
    this.#isReordered =
      this.#hasNewFrame =
      this.#isEdited =
      this.#hasTold =
        false;
    if (changed.length === 0) return { ...rest, cells: {} };
    const held = new Set(this.heldCells);
    const exported = await exportCells(changed.map(([cell, all]) => dataOf(cell, all)), languageOf(document));
    const cells = changed.map(([cell, withOutputs], at) => {
      if (!withOutputs) delete exported[at].outputs;
      if (!withOutputs && held.has(cell)) delete exported[at].execution_count;
      return [keyOf(cell), exported[at]];
    });
    return { ...rest, cells: Object.fromEntries(cells) };
  }

  /** Work that names cells by position must not overlap with other such work. */
  exclusively<T>(work: () => Promise<T>): Promise<T> {
    return this.#turns.take(work);
  }

  /** Makes an edit that does not count as the person's. */
  async apply(edit: vscode.WorkspaceEdit): Promise<boolean> {
    this.#isEditing = true;
    try {
      return await vscode.workspace.applyEdit(edit);
    } finally {
      this.#isEditing = false;
    }
  }

  /** For a run. The serializer saves no execution count unless the notebook has `language_info`. */
  async nameLanguage(): Promise<void> {
    const { uri, metadata: frame } = this.document;
    if (frame.metadata?.language_info?.name) return;
    const name = frame.metadata?.kernelspec?.language || languageOf(this.document);
    const metadata = { ...frame.metadata, language_info: { ...frame.metadata?.language_info, name } };
    const edit = new vscode.WorkspaceEdit();
    edit.set(uri, [vscode.NotebookEdit.updateNotebookMetadata({ ...frame, metadata })]);
    await vscode.workspace.applyEdit(edit);
  }

  async claim(): Promise<void> {
    const { isDirty, isUntitled } = this.document;
    this.#owesSave = !isUntitled && (!isDirty || (this.#claims > 0 && this.#owesSave));
    this.#claims++;
    if (this.#owesSave) await this.exclusively(() => this.#mendImages());
  }

  async release(): Promise<boolean> {
    const isCounted = ({ index, metadata, executionSummary }: vscode.NotebookCell): boolean =>
      index < 0 || executionSummary?.success === undefined || !executionSummary.executionOrder ||
      metadata.execution_count === executionSummary.executionOrder;
    const ran = [...this.#ran];
    this.#ran.clear();
    if (this.#owesSave) await this.until(() => ran.every(isCounted), COUNT_PATIENCE_MS);
    try {
      if (this.#owesSave && this.document.isDirty) await this.document.save();
    } finally {
      this.#claims = Math.max(0, this.#claims - 1);
    }
    return this.document.isDirty;
  }

  /** For a host that has gone, and will release nothing. */
  dropClaims(): void {
    this.#claims = 0;
  }

  /** Resolves when the condition holds, the notebook closes or the time is up. */
  until(condition: () => boolean, timeoutMs: number): Promise<void> {
    if (this.#isClosed || condition()) return Promise.resolve();
    return new Promise((resolve) => {
      const finish = (): void => {
        clearTimeout(timer);
        listening.dispose();
        resolve();
      };
      const timer = setTimeout(finish, timeoutMs);
      const listening = this.onDidChange((event) => (!event || condition()) && finish());
    });
  }

  /** The save that follows a claim must not destroy them. */
  async #mendImages(): Promise<void> {
    const cells = this.document.getCells().filter(({ outputs }) => outputs.some(({ items }) => items.some(isGarbled)));
    if (cells.length === 0) return;
    const edit = new vscode.WorkspaceEdit();
    edit.set(
      this.document.uri,
      cells.map((cell) => {
        const mended = { ...dataOf(cell, true), executionSummary: cell.executionSummary };
        return vscode.NotebookEdit.replaceCells(new vscode.NotebookRange(cell.index, cell.index + 1), [mended]);
      }),
    );
    await this.apply(edit);
  }

  #tell(): void {
    if (!this.#hasTold) this.#onChange();
    this.#hasTold = true;
  }
}
