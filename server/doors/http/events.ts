/** What `GET /api/events` sends, each as the JSON of one server-sent event. This file holds only types. */
import type { Checkpoint, Restoration } from "../../common/rewound.ts";
import type { BoardEvent } from "../../common/board/types.ts";
import type { FailureData, PersonWording } from "../../common/failure.ts";
import type { Metadata, MimeBundle, Output } from "../../common/notebook/format.ts";
import type { CellSecrets } from "../../common/secrets/outputs.ts";
import type { CellStatus } from "../../common/cell_status.ts";
import type { Persistence } from "../../live/store.ts";

/** The name in `changedBy` and `ranBy` of whoever uses a panel, and of a program that saved the file by itself. */
export type Author = "person" | "another program" | (string & Record<never, never>);

/** Stands for an output that shows as an image. `GET /api/output?key=` gives the output. */
export interface OutputReference {
  readonly output_type: "reference";
  readonly key: string;
  /** The image's own, in pixels. */
  readonly width: number;
  readonly height: number;
  /** What the output's metadata has for the image's type, which may ask for another `width` or `height`. */
  readonly settings?: unknown;
}

export type SentOutput = Output | OutputReference;

/** A change to a cell's outputs: keep the first `keep`, extend the last of those if it is a stream, and add `add`. */
export interface OutputsPatch<Added = SentOutput> {
  readonly keep: number;
  /** The stream's text becomes its first `at` characters and then `text`. */
  readonly stream?: { readonly at: number; readonly text: string };
  /** A stream's `text` is always one string here. */
  readonly add: readonly Added[];
}

/** A cell as the stream describes it. Its first update has every field but `outputs`; later ones, those that changed. */
export interface CellUpdate {
  readonly id: string;
  readonly type?: string;
  readonly source?: string;
  readonly rev?: string;
  readonly metadata?: Metadata;
  readonly attachments?: Record<string, MimeBundle>;
  readonly executionCount?: number | null;
  /** Null for a cell that is not code. Python's cells are `fresh` or `stale` where those of other languages `ran`. */
  readonly state?: CellStatus["state"] | null;
  /** The names that have changed since it ran. */
  readonly staleNames?: readonly string[] | null;
  /** Names that it uses and the kernel has, though no cell above defines them. */
  readonly missingNames?: readonly string[] | null;
  /** Why it is not called fresh, where no name says so. */
  readonly caveat?: CellStatus["caveat"] | null;
  /** Its latest run on this host, which has `seconds` once it has ended. */
  readonly run?: {
    readonly by: Author;
    readonly startedAt: number;
    readonly seconds?: number;
    readonly failed?: boolean;
  } | null;
  /** Who last inserted, moved or edited it on this host, and when, in epoch milliseconds. */
  readonly changed?: { readonly by: Author; readonly at: number } | null;
  /** Whether its outputs are those of that run, and not ones that were stored or that another program wrote. */
  readonly isLive?: boolean;
  /** Large outputs may follow in later events, so that the cells can be shown first. */
  readonly outputs?: OutputsPatch;
}

export interface KernelUpdate {
  readonly state: "none" | "starting" | "idle" | "busy" | "waiting for input" | "dead";
  readonly description?: string;
  /** The program whose kernel this also is. */
  readonly sharedWith?: string;
  /** Rises whenever code has run, by anyone, so variables may have changed. */
  readonly runs?: number;
  /** What is being installed, while it starts. */
  readonly progress?: string;
  /** How the last kernel ended, completing "The kernel ...". */
  readonly lastExit?: string;
  /** The variables that a kernel which died has left, for `rewind_kernel` to bring back. */
  readonly rescued?: Checkpoint;
  readonly restoration?: Restoration;
  /** Why the latest run could not start or finish. */
  readonly failure?: string;
  readonly failureForPerson?: PersonWording;
  /** Its server does not answer, so `state` is only the last that was known. */
  readonly isOutOfReach?: true;
  /** The kernel that the notebook names, if that is not installed. */
  readonly missing?: string;
  /** The `input()` that waits. It has no `cellId` if scratch code asked. */
  readonly prompt?: { readonly cellId?: string; readonly prompt: string; readonly password: boolean };
}

/** What has changed in a watched notebook since the last event. Fields that are absent have not. */
export interface NotebookEvent {
  readonly type: "notebook";
  /** As it was given when the watch began. */
  readonly path: string;
  /** The first event of a watch, which describes the notebook from nothing. */
  readonly reset?: true;
  readonly language?: string;
  /** Every cell's id. A cell that is not in it is gone. */
  readonly order?: readonly string[];
  readonly cells?: readonly CellUpdate[];
  readonly kernel?: KernelUpdate;
  /** Why the file cannot be read now, or null once it can. The cells are then the last that could be. */
  readonly problem?: FailureData | null;
  /** Where changes go, or `unsaved` while an editor holds some that the file lacks. */
  readonly persistence?: Persistence;
  /** Why outputs are not saved, or null once they are. */
  readonly unsaved?: string | null;
  /** Rises when entries may have gone from its history, which changes no cell. */
  readonly historyCuts?: number;
  /** The cells in which an edit or a run on this host has stored a secret. */
  readonly secrets?: readonly CellSecrets[];
  /** It was renamed through notebench. Events go on under the old `path` until that is no longer watched. */
  readonly movedTo?: string;
}

/** The first event of a stream. A new `host` means new kernels, and new handles for cells that have no stored id. */
export interface HelloEvent {
  readonly type: "hello";
  readonly host: string;
  readonly root: string;
  readonly readOnly: boolean;
  /** False where `--tools` leaves the board out. */
  readonly hasBoard: boolean;
  readonly version: string;
}

/** Something was made, renamed or removed in a watched folder. */
export interface FolderEvent {
  readonly type: "folder";
  readonly path: string;
}

export type PanelEvent = HelloEvent | NotebookEvent | FolderEvent | BoardEvent;
