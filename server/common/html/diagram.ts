/** Draws Mermaid diagrams. Mermaid needs no DOM, so this runs in a page and in an export. It is loaded on first use. */
import mermaid, { MermaidError } from "mermaid";

export type Diagram =
  | {
    /** Untrusted, and fit only to be an image. */
    readonly svg: string;
    readonly width: number;
    /** Its words, escaped as in the SVG. */
    readonly labels: string;
  }
  | { readonly svg?: undefined; readonly failure: string };

const MARGIN = 8;
const PLAIN_COLOUR = /^[\w#(),.% ]{1,50}$/;

// Layout holds up the page or the host. At this size it takes about half a second.
mermaid.initialize({ startOnLoad: false, limits: { maxEdges: 500, maxNodes: 1000 } });

/** Never throws. */
export async function drawDiagram(source: string): Promise<Diagram> {
  try {
    const { config } = await mermaid.parse(source);
    const { svg, width, height } = await mermaid.render("diagram", source);
    const [outerWidth, outerHeight] = [width, height].map((side) => Math.ceil(side) + 2 * MARGIN);
    return {
      svg: `<svg xmlns="http://www.w3.org/2000/svg" width="${outerWidth}" height="${outerHeight}" ` +
        `viewBox="0 0 ${outerWidth} ${outerHeight}" style="background:${groundFor(config)}">` +
        `<svg x="${MARGIN}" y="${MARGIN}" width="${width}" height="${height}">${svg}</svg></svg>`,
      width: outerWidth,
      labels: svg.replace(/<style\b[^]*?<\/style>|<[^<>]*>/g, " ").replace(/\s+/g, " ").trim(),
    };
  } catch (error) {
    return { failure: reasonFor(error) };
  }
}

/** Mermaid paints no ground. As with a plot, that is white in either theme, unless the diagram asks for a dark look. */
function groundFor({ theme, themeVariables, darkMode }: Awaited<ReturnType<typeof mermaid.parse>>["config"]): string {
  const own = themeVariables?.background;
  if (typeof own === "string" && PLAIN_COLOUR.test(own) && !/^(?:transparent|none)$/i.test(own)) return own;
  return /dark/.test(theme ?? "") || darkMode || themeVariables?.darkMode ? "#16181d" : "#fff";
}

function reasonFor(error: unknown): string {
  if (!(error instanceof MermaidError)) return String((error as Error)?.message ?? error);
  // Mermaid's own words are about registering plugins.
  if (error.code === "UNSUPPORTED_DIAGRAM") return 'It must begin with a known type of diagram, such as "flowchart".';
  const reason = error.shortMessage.replace(/ The limit is set by .*/, "");
  return error.line === undefined ? reason : `Line ${error.line}: ${reason}`;
}
