import type { ApiInput, ApiOutput } from "../../server/doors/http/api_types.ts";
import type { PanelContext } from "../kit/context.ts";

/** What a card needs of the application that shows it. */
export interface CardHost {
  /** Defines `<nb-output-area>`, which is too large to load for a card that has no outputs. */
  loadOutputs(): Promise<unknown>;
  /** For an image that an output names by its path. */
  file(path: string): Promise<Response>;
  /** For a page that can fetch nothing. */
  readonly framePage?: PanelContext["framePage"];
  /** Calls `locate_cell`. */
  locate(input: ApiInput<"locate_cell">): Promise<ApiOutput<"locate_cell">>;
  open(path: string, cellId?: string): unknown;
  showBoard(noteId?: string): unknown;
}
