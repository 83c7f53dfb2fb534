/**
 * Outputs that one of the panel's own sandboxed frames draws. The page holds each frame's code once, and each output
 * only as data. ui/frames/report.ts puts the two together.
 */
import type { MimeBundle, NotebookContent } from "../../common/notebook/format.ts";
import { chartOf } from "../../common/outputs/charts/spec.ts";
import type { FramePage } from "../../pictures/frame_page.ts";
import { type OutputRenderer, widgetSpec } from "./widgets.ts";

/** What the panel would send the frame, but for the theme. */
type FrameContent = { library: string; spec: unknown };

interface FrameKind {
  /** The NAME of ui/static/frame_NAME.html and ui/frames/NAME.ts. */
  readonly page: string;
  /** The frame's accessible name. */
  readonly label: string;
  /** A frame inherits the page's policy, so the page must allow what the frame's own policy does. */
  readonly allows?: Record<string, string>;
  contentOf(
    bundle: MimeBundle,
    notebook: NotebookContent,
    render: OutputRenderer,
  ): Promise<FrameContent | undefined> | FrameContent | undefined;
}

function chartIn(...libraries: string[]): FrameKind["contentOf"] {
  return (bundle) => {
    const chart = chartOf(bundle);
    return chart && libraries.includes(chart.library) ? chart : undefined;
  };
}

/** A new kind of frame is one entry. */
const FRAME_KINDS: readonly FrameKind[] = [
  {
    page: "plotly",
    label: "Chart",
    allows: { "script-src": "'unsafe-eval'", "worker-src": "blob:", "img-src": "blob:" },
    contentOf: chartIn("plotly"),
  },
  { page: "vega", label: "Chart", contentOf: chartIn("vega", "vegalite") },
  {
    page: "widget",
    label: "Widget",
    allows: { "img-src": "blob:", "media-src": "blob:" },
    async contentOf(bundle, { metadata }, render) {
      const spec = await widgetSpec(bundle, metadata, render);
      return spec === undefined ? undefined : { library: "widget", spec };
    },
  },
];

/** The panel's built files. The export is given these, since it is bundled apart from the code that finds them. */
export interface FrameFiles {
  readFramePage(name: string): Promise<FramePage>;
  readInlineScript(name: string): Promise<string>;
}

export interface FrameSupport {
  /** For the end of the body. */
  readonly html: string[];
  /** What the page's policy has to allow: a directive and its sources. */
  readonly allows: [string, string][];
}

/** The frames of one page. */
export class Frames {
  readonly #notebook: NotebookContent;
  readonly #used = new Set<FrameKind>();

  constructor(notebook: NotebookContent) {
    this.#notebook = notebook;
  }

  /** Nothing if no frame draws this output. `standIn` gives the HTML that shows until one has, or where scripts are off. `render` is for the outputs inside a widget. */
  async html(bundle: MimeBundle, standIn: () => Promise<string>, render: OutputRenderer): Promise<string | undefined> {
    for (const kind of FRAME_KINDS) {
      const content = await kind.contentOf(bundle, this.#notebook, render);
      if (!content) continue;
      this.#used.add(kind);
      const json = JSON.stringify(content).replaceAll("<", "\\u003c");
      return `<div class="frame" data-page="${kind.page}" data-label="${kind.label}">` +
        `<div class="stand-in">${await standIn()}</div><script type="application/json">${json}</script></div>`;
    }
  }

  /** Empty for a page without frames, which so has no script. */
  async support(files: FrameFiles): Promise<FrameSupport> {
    const support: FrameSupport = { html: [], allows: [] };
    if (this.#used.size === 0) return support;
    for (const { page, allows = {} } of this.#used) {
      const { html, script } = await files.readFramePage(page);
      support.html.push(`<script type="text/plain" data-page="${page}">${await gzipped(html)}</script>\n`);
      support.allows.push(["script-src", await hashSource(script)], ...Object.entries(allows));
    }
    const script = await files.readInlineScript("report");
    support.html.push(`<script>${script}</script>\n`);
    support.allows.push(["script-src", await hashSource(script)]);
    return support;
  }
}

async function gzipped(text: string): Promise<string> {
  const stream = new Blob([text]).stream().pipeThrough(new CompressionStream("gzip"));
  return (await new Response(stream).bytes()).toBase64();
}

async function hashSource(script: string): Promise<string> {
  const hash = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(script));
  return `'sha256-${new Uint8Array(hash).toBase64()}'`;
}
