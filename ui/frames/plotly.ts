/// <reference lib="dom" />
import Plotly from "plotly.js-dist-min";
import { isRecord, listOf } from "../../server/common/is_record.ts";
import { dig } from "../../server/common/outputs/charts/describe.ts";
import { needsWhite, setGround } from "../outputs/chart_colours.ts";
import type { FrameTheme } from "../outputs/frame_messages.ts";
import { serveCharts, tellPanel } from "../outputs/frame_side.ts";

type Settings = Record<string, unknown>;

const USUAL_HEIGHT = 450;
const CLEAR = "rgba(0,0,0,0)";
const MAP_TRACE = /geo$|^choropleth|map(?:box)?$/;
/** Traces whose text or lines stand on colours that the template gives them. */
const PAINTED_TRACE = /^table$|geo$|^choropleth|map(?:box)?$|contour|^sankey$/;
/** The rest of a figure's configuration names servers and adds buttons. */
const KEPT_CONFIG = ["displayModeBar", "scrollZoom", "staticPlot", "doubleClick", "modeBarButtonsToRemove"];

// Plotly asks for an atlas even when it will draw nothing from it, unless it finds one here.
const NO_ATLAS = { topojson: new Proxy({}, { get: () => ({ objects: {} }) }) };

function merged(base: unknown, changes: Settings): Settings {
  const result = isRecord(base) ? { ...base } : {};
  for (const [key, value] of Object.entries(changes)) {
    result[key] = isRecord(value) ? merged(result[key], value) : value;
  }
  return result;
}

function darkLayout({ text }: FrameTheme): Settings {
  const [ground, line] = ["#22262f", "#3a414e"];
  const axis = { gridcolor: line, linecolor: line, zerolinecolor: line };
  const wall = { ...axis, backgroundcolor: ground };
  return {
    font: { color: text },
    plot_bgcolor: ground,
    xaxis: axis,
    yaxis: axis,
    scene: { xaxis: wall, yaxis: wall, zaxis: wall },
    polar: { bgcolor: ground, angularaxis: axis, radialaxis: axis },
    ternary: { bgcolor: ground, aaxis: axis, baxis: axis, caxis: axis },
    annotationdefaults: { arrowcolor: text },
    shapedefaults: { line: { color: text } },
    updatemenudefaults: { bgcolor: "#c8d0dc", font: { color: "#1c2330" } },
    modebar: { bgcolor: CLEAR, color: "#8892a2", activecolor: text },
  };
}

/** The paper of a figure that keeps its look: one that chose its ground, or colours that the dark would swallow. */
function ownGround(spec: unknown, { scheme }: FrameTheme): string | undefined {
  const { template, ...layout } = merged(dig(spec, "layout"), {});
  const data = listOf(dig(spec, "data"));
  const paper = String(dig(template, "layout", "paper_bgcolor") ?? "white");
  const hasOwnGround = paper !== "white" || layout.paper_bgcolor || layout.plot_bgcolor ||
    data.some((trace) => PAINTED_TRACE.test(String(dig(trace, "type"))));
  if (hasOwnGround) return paper;
  const palette = listOf(dig(template, "layout", "colorway"));
  return scheme === "dark" && needsWhite([data, layout, dig(spec, "frames")], palette) ? paper : undefined;
}

/** Plotly fetches coastlines and tiles, and waits for ever if it cannot. A map that brings its own shapes can do without. */
function withoutBaseMaps(data: unknown[]): Settings {
  const maps = data.filter((trace) => MAP_TRACE.test(String(dig(trace, "type"))));
  if (maps.some((trace) => dig(trace, "type") !== "choropleth" || !isRecord(dig(trace, "geojson")))) {
    tellPanel({ needsNetwork: true });
    throw new Error("a map needs its outlines or tiles from the network");
  }
  Object.assign(globalThis, { PlotlyGeoAssets: NO_ATLAS });
  return Object.fromEntries(
    maps.map((trace) => [dig(trace, "geo") ?? "geo", { visible: false, fitbounds: "locations" }]),
  );
}

/** WebGL traces compile code as they draw. The scatters have twins in SVG, which take the same attributes. */
function withoutEval(trace: unknown): unknown {
  const type = String(dig(trace, "type"));
  if (/^(?:splom|parcoords)$/.test(type)) throw new Error(`a chat forbids the code of ${type}. The panel shows it.`);
  return /^scatter(?:polar)?gl$/.test(type) ? merged(trace, { type: type.slice(0, -2) }) : trace;
}

serveCharts(async ({ spec, theme, isOnline, lacksEval }, box) => {
  const tracesOf = (owner: unknown): unknown[] =>
    listOf(dig(owner, "data")).map((trace) => lacksEval ? withoutEval(trace) : trace);
  const data = tracesOf(spec);
  const ground = ownGround(spec, theme);
  setGround(box, ground);
  const look = ground ? {} : { paper_bgcolor: CLEAR, ...theme.scheme === "dark" && darkLayout(theme) };
  // The theme changes only the template, which the figure's own settings outweigh.
  const own = merged(dig(spec, "layout"), { template: { layout: look }, ...isOnline ? {} : withoutBaseMaps(data) });
  const margin = innerWidth < 500 ? { template: { layout: { margin: { l: 48, r: 12 } } } } : {};
  // With a constant `uirevision`, zoom and hidden traces outlast a change of theme.
  const layout = { height: USUAL_HEIGHT, uirevision: "kept", ...merged(own, margin) };
  const asked = Object.entries(merged(dig(spec, "config"), {})).filter(([key]) => KEPT_CONFIG.includes(key));
  const config = {
    // The sandbox allows no downloads.
    modeBarButtonsToRemove: ["toImage", "sendChartToCloud"],
    ...Object.fromEntries(asked),
    responsive: true,
    displaylogo: false,
    showSendToCloud: false,
  };
  box.style.height = `${Number(layout.height) || USUAL_HEIGHT}px`;
  await Plotly.react(box, data as Plotly.Data[], layout, config as Partial<Plotly.Config>);
  const frames = listOf(dig(spec, "frames")).map((frame) => merged(frame, { data: tracesOf(frame) }));
  await Plotly.addFrames(box, frames as Plotly.Frame[]);
});
