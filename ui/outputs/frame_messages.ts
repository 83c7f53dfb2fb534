/** What the panel and its sandboxed frames tell each other. This file holds only types. */
import type { Chart } from "../../server/common/outputs/charts/spec.ts";

export interface FrameTheme {
  scheme: "light" | "dark";
  text: string;
  font: string;
}

export type FrameContent = Chart | { library: "html"; spec: string };

/** Sent when the frame is ready, and again when the content or the theme changes. */
export type ToFrame = FrameContent & { theme: FrameTheme; isOnline?: boolean; lacksEval?: boolean };

/** A frame is not trusted, so the panel checks each field. */
export interface FromFrame {
  ready?: true;
  drawn?: true;
  height?: number;
  failure?: string;
  /** An address that the content wanted and was refused. */
  refused?: string;
  /** It failed for want of the network. */
  needsNetwork?: true;
  /** The person has done something in it, such as zooming. */
  touched?: true;
  /** An address that the reader of an exported widget has clicked. No code of the notebook's runs in that frame. */
  link?: string;
}
