import { joinText, type Output } from "../notebook/format.ts";
import { bundleOf } from "./mime.ts";

const PLOT_HANDLE =
  /^(?:array\()?\[*(?:<(?:Axes|matplotlib\.|mpl_toolkits\.|seaborn\.|\w+Container object)|Text\(-?\d)/;

/** What a plotting call returns, such as `<Axes: >`, `[<matplotlib.lines.Line2D at 0x7f…>]` or `Text(0.5, 1.0, 'A')`. */
export function isPlotHandle(output: Output): boolean {
  const bundle = bundleOf(output);
  return Object.keys(bundle).join() === "text/plain" && PLOT_HANDLE.test(joinText(bundle["text/plain"]));
}
