/// <reference lib="dom" />
import { loader } from "vega";
import embed, { type Config, type Result, type VisualizationSpec } from "vega-embed";
import { isRecord } from "../../server/common/is_record.ts";
import type { FrameTheme } from "../outputs/frame_messages.ts";
import { serveCharts, tellPanel } from "../outputs/frame_side.ts";

/** Data, images and links all pass through here. The frame's policy would stop them too, but without a word why. */
const offlineLoader = Object.assign(loader(), {
  sanitize(address: string): Promise<{ href: string }> {
    if (/^data:image\//i.test(address)) return Promise.resolve({ href: address });
    tellPanel({ refused: address });
    return Promise.reject(new Error("Outputs have no network"));
  },
});

function darkConfig({ text }: FrameTheme): Config {
  const [line, grid] = ["#7c8696", "#323843"];
  return {
    background: "transparent",
    view: { stroke: grid },
    title: { color: text, subtitleColor: text },
    axis: { domainColor: line, tickColor: line, gridColor: grid },
    style: { "guide-label": { fill: text }, "guide-title": { fill: text } },
    text: { fill: text },
    rule: { stroke: text },
  };
}

let shown: Result | undefined;

serveCharts(async ({ library, spec, theme }, box) => {
  if (!isRecord(spec)) throw new Error("its specification is not a JSON object");
  // Through `usermeta` a specification could set any of the options below.
  const { usermeta: _, ...chart } = spec;
  const hasOwnGround = chart.background ?? (isRecord(chart.config) ? chart.config.background : undefined);
  const isDark = theme.scheme === "dark" && !hasOwnGround;
  const lite = { text: { color: theme.text }, rule: { color: theme.text } };
  shown?.finalize();
  shown = await embed(box, chart as VisualizationSpec, {
    mode: library === "vega" ? "vega" : "vega-lite",
    // Expressions are interpreted, so that the frame can forbid eval.
    ast: true,
    actions: false,
    loader: offlineLoader,
    config: isDark ? { ...darkConfig(theme), ...library === "vegalite" && lite } as Config : {},
    tooltip: { theme: theme.scheme },
  });
});
