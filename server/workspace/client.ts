import { Failure } from "../failure.ts";
import type { Grant } from "../grant.ts";
import type { Cell } from "../notebook/cell.ts";
import type { CellDelta } from "../notebook/delta.ts";
import type { EditGuard } from "../notebook/edit.ts";
import type { Files } from "./files.ts";
import type { Action } from "./history/record.ts";
import type { LiveNotebook } from "./live_notebook.ts";
import { LocalSource } from "./local_source.ts";
import type { Run, RunCursor } from "./runs/run.ts";
import { filesOf, NAMED_PATH, type Source } from "./source.ts";

const CONFLICT_TEXT_LIMIT = 12_000;

/** The name of whoever uses a panel. */
export const PERSON = "person";

export const HOST_LOSS_NOTICE =
  "The notebench host ended and was started again. Kernels are new, and all variables are " +
  "gone; saved work is intact.";

/** What one client knows of one notebook. */
export class View {
  /** Which of the notebook's kernels it was last told about; 0 for none. */
  kernelGeneration = 0;
  /** The runs it is following, and how much of each it has been shown. */
  readonly runs = new Map<Run, RunCursor>();
  /** The spell of typing that its last save belonged to. */
  typing?: { readonly action: Action; readonly cellId: string; readonly since: number };
  readonly #revisions = new Map<string, string>();

  saw(cell: Cell): void {
    this.#revisions.set(cell.id, cell.rev);
  }

  /** Whether it saw another source of this cell than the present one. */
  isBehindOn(cell: Cell): boolean {
    return (this.#revisions.get(cell.id) ?? cell.rev) !== cell.rev;
  }

  /** Takes in a change of its own. It knows a result only if it knew what it changed, or named its revision. */
  made(deltas: readonly CellDelta[], named: ReadonlySet<string> = new Set()): void {
    for (const { id, before, after } of deltas) {
      if (after && (!before || named.has(id) || this.#revisions.get(id) === before.rev)) this.saw(after);
    }
  }

  /** Refuses an edit that would overwrite text this client has not seen. `shown` gets the cell that a refusal quotes. */
  guard(shown: (cell: Cell) => void): EditGuard {
    return ({ op, expectedRevision }, original, current) => {
      const seen = this.#revisions.get(original.id);
      let problem: string | undefined;
      if (expectedRevision !== undefined) {
        const matches = expectedRevision === original.rev || expectedRevision === current.rev;
        if (!matches) problem = `is not at revision ${expectedRevision}`;
      } else if (seen === undefined) {
        if (op === "update" || op === "delete") problem = "has not been read by you";
      } else if (seen !== original.rev) problem = "was changed by someone else since you read it";
      if (!problem) return;
      shown(original);
      const { id, rev, source } = original;
      const rest = source.length > CONFLICT_TEXT_LIMIT ? "\n[… read_notebook gives the rest]" : "";
      throw new Failure(
        "revision_conflict",
        `Cell ${id} ${problem}. Check its current text, below, and send the edit again. It is now rev=${rev}:\n` +
          source.slice(0, CONFLICT_TEXT_LIMIT).toWellFormed() + rest,
      );
    };
  }
}

/** One connected agent, panel or command. */
export class Client {
  readonly grant: Grant;
  readonly root: LocalSource;
  /** The places beyond its root that it reaches now. */
  otherSources: () => readonly Source[] = () => [];
  /** The key of the notebook that it last read, which is the one it means when it names none. */
  lastRead?: string;
  /** Who history says made its changes. */
  name: string;
  /** Things to tell it with its next reply. */
  readonly notices: string[] = [];
  /** Of the process it speaks through, where there is one. */
  pid?: number;
  /** What the person has selected, if this is a panel. */
  selection?: { readonly notebook: LiveNotebook; readonly cellId?: string; readonly at: number };
  /** Gives a single-use link to the panel, opened at a path from the root. */
  readonly linkToPanel?: (path?: string) => Promise<string>;
  readonly #views = new WeakMap<LiveNotebook, View>();

  constructor(grant: Grant, name: string, linkToPanel?: Client["linkToPanel"]) {
    this.linkToPanel = linkToPanel;
    this.grant = grant;
    this.root = new LocalSource(grant.root);
    this.name = name;
  }

  sourceOf(path: string): Source {
    const source = this.otherSources().find((other) => other.claims(path));
    const name = NAMED_PATH.exec(path)?.[1];
    if (source || name === undefined) return source ?? this.root;
    throw new Failure(
      "not_found",
      `No server named ${JSON.stringify(name)} is connected. Call list_servers, and then connect_server.`,
    );
  }

  /** The files that a path is among, and its key there. */
  locate(path: string): { files: Files; key: string } {
    const files = filesOf(this.sourceOf(path));
    return { files, key: files.resolve(path) };
  }

  resolveNotebook(path: string): string {
    return this.sourceOf(path).resolveNotebook(path);
  }

  reaches(key: string): boolean {
    return this.#holderOf(key) !== undefined;
  }

  /** How replies to this client name a key. */
  show(key: string): string {
    return this.#holderOf(key)?.show(key) ?? "a notebook that is no longer in reach";
  }

  #holderOf(key: string): Source | undefined {
    return this.root.contains(key) ? this.root : this.otherSources().find((source) => source.contains(key));
  }

  view(notebook: LiveNotebook): View {
    if (!this.#views.has(notebook)) this.#views.set(notebook, new View());
    return this.#views.get(notebook)!;
  }

  hasOpened(notebook: LiveNotebook): boolean {
    return this.#views.has(notebook);
  }

  requireWrite(what: string): void {
    if (!this.grant.readOnly) return;
    throw new Failure("read_only", `Cannot ${what}: this connection is read-only. Ask the user to drop --read-only.`);
  }
}
