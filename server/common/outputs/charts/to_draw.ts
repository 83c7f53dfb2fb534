import type { MimeBundle } from "../../notebook/format.ts";
import { figureOf } from "../mime.ts";
import { type Chart, chartOf } from "./spec.ts";

/** The chart that a bundle holds, unless it also holds an image of it. */
export function chartToDraw(bundle: MimeBundle): Chart | undefined {
  return figureOf(bundle) ? undefined : chartOf(bundle);
}
