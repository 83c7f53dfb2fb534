/// <reference lib="dom" />
import { loader } from "vega";
import embed, { type Config, type Result, type VisualizationSpec } from "vega-embed";
import { isRecord } from "../../server/common/is_record.ts";
import { needsWhite, setGround } from "../outputs/chart_colours.ts";
import type { FrameTheme, ToFrame } from "../outputs/frame_messages.ts";
import { serveCharts, tellPanel } from "../outputs/frame_side.ts";
import { drawVega } from "../outputs/vega_svg.ts";

/** Data, images and links all pass through here. The frame's policy would stop them too, but without a word why. */
const offlineLoader = Object.assign(loader(), {
  sanitize(address: string): Promise<{ href: string }> {
    if (/^data:image\//i.test(address)) return Promise.resolve({ href: address });
    tellPanel({ refused: address });
    return Promise.reject(new Error("Outputs have no network"));
  },
});

/** A relative address would lead to the panel's own server, and a link out of the frame. */
const onlineLoader = Object.assign(loader(), {
  sanitize(address: string, { context }: { context?: string } = {}): Promise<{ href: string }> {
    const isFetched = context !== "href" && /^https?:\/\//i.test(address);
    return isFetched ? Promise.resolve({ href: address }) : offlineLoader.sanitize(address);
  },
});

/** Whether it paints with a range of colours that it does not list. Such a range runs from pale to dark. */
function hasScheme(value: unknown, key = ""): boolean {
  if (typeof value !== "object" || value === null || key === "datasets" || key === "values") return false;
  const { scheme, type, aggregate, range } = value as Record<string, unknown>;
  const isRamp = /^(?:color|fill|stroke)$/.test(key) &&
    (aggregate || /^(?:quantitative|ordinal|temporal)$/.test(`${type}`));
  return Boolean(scheme || isRamp || /^(?:ramp|heatmap|ordinal|diverging)$/.test(`${range}`)) ||
    Object.entries(value).some(([name, inner]) => hasScheme(inner, name === "condition" ? key : name));
}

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

async function draw({ library, spec, theme, isOnline }: ToFrame, box: HTMLElement): Promise<void> {
  if (!isRecord(spec)) throw new Error("its specification is not a JSON object");
  // Through `usermeta` a specification could set any of the options below.
  const { usermeta: _, ...chart } = spec;
  const hasOwnGround = chart.background ?? (isRecord(chart.config) ? chart.config.background : undefined);
  const isDark = theme.scheme === "dark" && !hasOwnGround && !hasScheme(chart) && !needsWhite(chart);
  setGround(box, theme.scheme === "dark" && !isDark ? "white" : undefined);
  const lite = { text: { color: theme.text }, rule: { color: theme.text } };
  shown?.finalize();
  shown = await embed(box, chart as VisualizationSpec, {
    mode: library === "vega" ? "vega" : "vega-lite",
    // Expressions are interpreted, so that the frame can forbid eval.
    ast: true,
    actions: false,
    loader: isOnline ? onlineLoader : offlineLoader,
    config: isDark ? { ...darkConfig(theme), ...library === "vegalite" && lite } as Config : {},
    tooltip: { theme: theme.scheme },
  });
}

// The process that draws pictures runs this script too, so that the product holds Vega only once.
if (typeof document === "undefined") Object.assign(globalThis, { drawVega });
else serveCharts(draw);
