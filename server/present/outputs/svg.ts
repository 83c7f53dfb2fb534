import font from "@fontsource/dejavu-sans/files/dejavu-sans-latin-400-normal.woff2" with { type: "bytes" };
import { initWasm, Resvg } from "@resvg/resvg-wasm";
import wasm from "@resvg/resvg-wasm/index_bg.wasm" with { type: "bytes" };

let ready: Promise<void> | undefined;

/** Draws an SVG as a PNG on white. WebAssembly has no files and no network, so nothing the SVG names is read. */
export async function rasterise(svg: string, mostSide: number): Promise<Uint8Array> {
  await (ready ??= initWasm(wasm));
  const options = { background: "white", font: { fontBuffers: [font] } };
  const { width, height } = new Resvg(svg, options);
  const zoom = Math.min(1.5, mostSide / Math.max(width, height));
  return new Resvg(svg, { ...options, fitTo: { mode: "zoom", value: zoom } }).render().asPng();
}
