/** What a VS Code window and the host ask of each other. The extension imports this and peer.ts, and nothing else here. */
import type { Output } from "../notebook/format.ts";

/** The extension and the executable are installed apart, so each connection names the version that it speaks. */
export const PROTOCOL = 1;
export const SOCKET_ROUTE = "vscode";
export const OWN_CONTROLLER = "notebench";

/** A cell as nbformat has it. */
export type CellJson = Record<string, unknown>;

/** Names a cell for as long as the editor keeps it, whether or not it has an id. Replacing a cell gives a new key. */
export type CellKey = string;

export interface Addressed {
  readonly uri: string;
}

/** Whose controller the notebook has. VS Code tells an extension only whether it is its own. */
export type Selection = "own" | "other" | "unknown";

export interface NotebookState extends Addressed {
  /** Absent for a notebook that is no file on this machine. */
  readonly file?: string;
  readonly name: string;
  readonly isDirty: boolean;
  readonly selection: Selection;
  /** Whether another extension's kernel says that it is at work. */
  readonly isBusy: boolean;
}

export interface WindowState {
  readonly folders: readonly { readonly name: string; readonly path: string }[];
  /** Those that have a tab. */
  readonly notebooks: readonly NotebookState[];
  readonly active?: Addressed & { readonly cell?: CellKey };
  readonly isFocused: boolean;
}

/** What has become of a notebook since the last pull. */
export interface Pulled {
  readonly isDirty: boolean;
  /** The notebook's JSON without its cells. */
  readonly frame?: Record<string, unknown>;
  readonly order?: readonly CellKey[];
  /** A code cell's `outputs` and `execution_count` are left out where they are as before. */
  readonly cells: Readonly<Record<CellKey, CellJson>>;
}

export interface NewCell {
  readonly json: CellJson;
  /** The cell whose outputs it takes over, in place of any in `json`. */
  readonly outputsOf?: CellKey;
}

/** One undo step. Positions are those before it. */
export interface Edit {
  /** The notebook's own metadata and the language of its code, if they change. */
  readonly frame?: { readonly metadata: Record<string, unknown>; readonly language: string };
  readonly texts: readonly { readonly key: CellKey; readonly source: string }[];
  readonly metadata: readonly { readonly key: CellKey; readonly json: CellJson }[];
  readonly splices: readonly { readonly index: number; readonly count: number; readonly cells: readonly NewCell[] }[];
}

export interface Results {
  readonly key: CellKey;
  readonly outputs: readonly Output[];
  readonly count: number | null;
}

/** How far a cell has got on the notebench kernel. */
export type Progress =
  | { readonly key: CellKey; readonly state: "queued" | "running" | "dropped" }
  | { readonly key: CellKey; readonly state: "ok" | "failed"; readonly ms: number; readonly count: number | null };

export interface Controller {
  /** As `extension/controller`. */
  readonly id: string;
  readonly label: string;
}

export interface SelectedKernel {
  readonly selection: Selection;
  /** Of another extension's controller, where they can be told. */
  readonly label?: string;
  readonly language?: string;
}

export type Outcome = "ok" | "failed" | "cancelled" | "declined" | "deleted";

export interface Executed {
  readonly outcome: Outcome;
  /** Cells with code that VS Code ran first, because the person moved them into this one's place as it was sent. */
  readonly strays: readonly CellKey[];
}

export interface WindowCalls {
  pull(args: Addressed & { whole: boolean }): Pulled;
  /** Gives the cells' keys after it, or nothing if the notebook has been edited since the last pull. */
  edit(args: Addressed & Edit): readonly CellKey[] | undefined;
  /** Says whether it could, which takes the notebench kernel being the selected one. */
  showResults(args: Addressed & { results: readonly Results[] }): boolean;
  showProgress(args: Addressed & { steps: readonly Progress[] }): void;
  /** What is being done to get a kernel, such as an install. Without a message, that is over. */
  showSetup(args: Addressed & { message?: string }): void;
  /** Notes whether the notebook is clean, ahead of changes that are not the person's own, and may replace cells. Claims nest. */
  claim(args: Addressed): void;
  /** Saves if it was clean at the claim and the person has not edited it since. Says whether it is dirty now. */
  release(args: Addressed): boolean;
  controllers(args: Addressed): Controller[];
  /** Finds out whose controller is selected. If none is, it selects its own where that is wanted or the only one. */
  findKernel(args: Addressed & { wantsOwn: boolean }): SelectedKernel;
  select(args: Addressed & { id: string }): void;
  /** These four are for another extension's controller. */
  execute(args: Addressed & { key: CellKey }): Executed;
  evaluate(args: Addressed & { code: string }): Output[];
  interrupt(args: Addressed): void;
  restart(args: Addressed): void;
  ask(args: Addressed & { prompt: string; password: boolean }): string | undefined;
  dismissQuestion(args: Addressed): void;
  warn(args: { message: string }): void;
  close(args: Addressed): void;
  open(args: { file: string }): void;
}

export interface HostCalls {
  state(state: WindowState): void;
  /** Sent once for all the changes between two pulls. */
  changed(args: Addressed): void;
  /** The person has run a cell on another extension's controller. */
  ran(args: Addressed & { code: string }): void;
  renamed(args: { from: string; to: string }): void;
  /** These three are the person's use of the notebench kernel. */
  run(args: Addressed & { keys: readonly CellKey[] }): void;
  interrupt(args: Addressed): void;
  restart(args: Addressed): void;
  /** Takes back an agent's last change from history, and says what that was. */
  undoAgent(args: Addressed): string;
  panelLink(args: Partial<Addressed>): string;
}
