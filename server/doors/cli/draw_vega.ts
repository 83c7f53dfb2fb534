/** `notebench draw-vega`, which server/pictures/vega_process.ts starts. It answers each chart's line with its picture. */
import type { Chart } from "../../common/outputs/charts/spec.ts";
import { loadRasteriser } from "../../operations/replies/images/figure.ts";
import { MOST_SIDE, SECONDS_FOR_ONE } from "../../pictures/painter.ts";
import type { VegaDrawing } from "../../pictures/vega_process.ts";
import { readAssetText } from "../../system/assets.ts";
import { LineReader, LineWriter } from "../../system/lines.ts";

const PERMISSIONS = ["read", "write", "net", "env", "run", "sys", "ffi"] as const;
/** A text in an SVG with a letter that the rasteriser's one font lacks. */
const BEYOND_LATIN = /<t(?:ext|span)\b[^<>]*>[^<]*[^\s -\xff\u2000-\u206f\u0152\u0153€™−]/;

export async function drawVegaCommand(): Promise<number> {
  const [library, { rasterise }] = await Promise.all([readAssetText("ui/vega.js"), loadRasteriser()]);
  // Vega compiles a chart's expressions to JavaScript, which then can reach nothing. With no terminal, Deno cannot ask.
  for (const name of PERMISSIONS) await Deno.permissions.revoke({ name });
  new Function(library)();
  const { drawVega } = globalThis as unknown as { drawVega(chart: Chart): Promise<{ svg: string; width: number }> };
  const draw = async (chart: Chart): Promise<VegaDrawing> => {
    const { svg, width } = await drawVega(chart);
    const png = await rasterise(svg, MOST_SIDE, SECONDS_FOR_ONE);
    return { base64: png.toBase64(), width, needsFonts: BEYOND_LATIN.test(svg) };
  };
  const [requests, answers] = [new LineReader(Deno.stdin, Infinity), new LineWriter(Deno.stdout)];
  for (let line; (line = await requests.next()) !== undefined;) {
    const answer = await draw(JSON.parse(line)).catch((error) => ({ failure: String(error?.message ?? error) }));
    await answers.write(JSON.stringify(answer));
  }
  return 0;
}
