import { inWorker } from "./worker.ts";

export interface Shrinking {
  bytes: Uint8Array;
  mime: string;
  mostSide: number;
  mostBytes: number;
}

/** Scales with the runtime's own codecs: a JPEG stays one, and the rest become PNG, which keeps transparency. */
export function shrink(shrinking: Shrinking, seconds: number): Promise<Uint8Array> {
  return inWorker(scaleAndEncode, shrinking, seconds);
}

async function scaleAndEncode({ bytes, mime, mostSide, mostBytes }: Shrinking): Promise<Uint8Array> {
  const original = await createImageBitmap(new Blob([bytes as Uint8Array<ArrayBuffer>], { type: mime }));
  const type = mime === "image/jpeg" ? mime : "image/png";
  let scale = Math.min(1, mostSide / Math.max(original.width, original.height));
  while (true) {
    const [width, height] = [original.width, original.height].map((side) => Math.max(1, Math.round(side * scale)));
    const canvas = new OffscreenCanvas(width, height);
    canvas.getContext("bitmaprenderer")!.transferFromImageBitmap(
      await createImageBitmap(original, { resizeWidth: width, resizeHeight: height, resizeQuality: "high" }),
    );
    const encoded = await canvas.convertToBlob({ type, quality: 0.85 });
    if (encoded.size <= mostBytes) return await encoded.bytes();
    // Size goes roughly with area; the margin usually saves a further pass.
    scale *= Math.sqrt(mostBytes / encoded.size) * 0.93;
  }
}
