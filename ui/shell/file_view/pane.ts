/// <reference lib="dom" />
import type { PanelContext } from "../../kit/context.ts";
import type { Desk } from "../desk.ts";

/** What a file's tab lends to the pane that it shows. */
export interface PaneHost extends HTMLElement {
  readonly desk: Desk;
  readonly context: PanelContext;
  readonly path: string;
  requestUpdate(): void;
}

/** One way to show a file. */
export interface Pane {
  /** Reads the file again. It never rejects. */
  load(): Promise<void>;
  /** For the bar above it. */
  tools?(): unknown;
  render(): unknown;
  close?(): void;
}
