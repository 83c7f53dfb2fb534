import { escapeScript } from "../common/html/escape_script.ts";
import type { Chart } from "../common/outputs/charts/spec.ts";
import { readAssetText } from "../system/assets.ts";

/** One of the panel's sandboxed frames, with its script inside it, so that it works with no server. */
export interface FramePage {
  readonly html: string;
  /** As it stands in `html`, for a policy that allows it by its hash. */
  readonly script: string;
}

export function pageOfChart({ library }: Chart): string {
  return library === "plotly" ? "plotly" : "vega";
}

/** A script among the panel's files, fit to stand between script tags. */
export async function readInlineScript(name: string): Promise<string> {
  return escapeScript(await readAssetText(`ui/${name}.js`));
}

/** The page ui/static/frame_NAME.html, with the script ui/frames/NAME.ts. */
export async function readFramePage(name: string): Promise<FramePage> {
  const [page, script] = await Promise.all([readAssetText(`ui/frame_${name}.html`), readInlineScript(name)]);
  return { html: page.replace(`<script src="${name}.js">`, () => `<script>${script}`), script };
}
