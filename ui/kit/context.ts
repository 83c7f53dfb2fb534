import type { IconNode } from "lucide";
import type { Api } from "../api/client.ts";

export type Theme = "light" | "dark";
export type Language = "en" | "zh";

export interface CellFacts {
  readonly path: string;
  /** Absent for a new cell that could not be saved. */
  readonly id?: string;
  readonly index: number;
  readonly type: string;
  readonly source: string;
  /** The traceback as plain text, if the cell failed. */
  readonly error?: string;
}

/** A button of the application that mounts the panel: in the selected cell's bar, or under every error. */
export interface CellAction {
  readonly on: "cell" | "error";
  readonly label: string;
  readonly icon: IconNode;
  run(cell: CellFacts): unknown;
}

/** What every top element of the panel is given. It is replaced, never changed, so that Lit notices. */
export interface PanelContext {
  readonly api: Api;
  readonly theme: Theme;
  readonly language: Language;
  readonly readOnly: boolean;
  readonly cellActions?: readonly CellAction[];
  /**
   * Gives the page `frame_NAME.html` with its script inside, where no frame may be fetched. Such a frame inherits the
   * policy around it, which in a chat forbids `eval`.
   */
  readonly framePage?: (name: string) => Promise<string>;
}
