import font from "@fontsource/dejavu-sans/files/dejavu-sans-latin-400-normal.woff2" with { type: "bytes" };
import resvgSource from "@resvg/resvg-wasm" with { type: "text" };
import wasm from "@resvg/resvg-wasm/index_bg.wasm" with { type: "bytes" };
import { asSvgDocument } from "../../../common/outputs/mime.ts";
import { inWorker } from "./worker.ts";

interface Drawing {
  svg: string;
  mostSide: number;
  seconds: number;
  resvgSource: string;
  wasm: Uint8Array;
  font: Uint8Array;
}

/** Draws an SVG as a PNG on white. WebAssembly has no files and no network, so nothing that the SVG names is read. */
export function rasterise(svg: string, mostSide: number, seconds: number): Promise<Uint8Array> {
  return inWorker(draw, { svg: asSvgDocument(svg), mostSide, seconds, resvgSource, wasm, font }, seconds);
}

async function draw({ svg, mostSide, seconds, resvgSource, wasm, font }: Drawing): Promise<Uint8Array> {
  const resvgUrl = URL.createObjectURL(new Blob([resvgSource], { type: "text/javascript" }));
  const { initWasm, Resvg }: typeof import("@resvg/resvg-wasm") = await import(resvgUrl);
  await initWasm(wasm);
  const render = (): Uint8Array => {
    const { width, height } = new Resvg(svg, { font: { fontBuffers: [] } });
    // Labels of 10 px are hard to read at their own size.
    const zoom = Math.min(1.5, mostSide / Math.max(width, height));
    return new Resvg(svg, {
      background: "white",
      font: { fontBuffers: [font] },
      fitTo: { mode: "zoom", value: zoom },
    }).render().asPng();
  };
  // Terminating a worker does not interrupt code that never yields; this timeout does.
  const { runInNewContext } = await import("node:vm");
  return runInNewContext("render()", { render }, { timeout: Math.ceil(seconds * 1000) });
}
