import { fingerprint } from "../common/notebook/fingerprint.ts";

const SIGNATURE_LENGTH = 8;
/** The chunks besides IDAT that decide the pixels. The others hold such things as the name of the program. */
const PIXEL_CHUNKS = ["IHDR", "PLTE", "tRNS"];

/** Names what an image shows. For a PNG, neither its metadata nor how it was compressed plays a part. */
export async function pictureFingerprint(mime: string, base64: string): Promise<string> {
  const packed = base64.replace(/\s/g, "");
  if (mime !== "image/png") return fingerprint(packed);
  try {
    return await pngFingerprint(Uint8Array.fromBase64(packed));
  } catch {
    // A broken image can still equal another.
    return fingerprint(packed);
  }
}

async function pngFingerprint(bytes: Uint8Array<ArrayBuffer>): Promise<string> {
  const view = new DataView(bytes.buffer);
  const [header, compressed]: Uint8Array<ArrayBuffer>[][] = [[], []];
  for (let at = SIGNATURE_LENGTH; at < bytes.length; at += view.getUint32(at) + 12) {
    const type = String.fromCharCode(...bytes.subarray(at + 4, at + 8));
    const data = bytes.subarray(at + 8, at + 8 + view.getUint32(at));
    if (type === "IDAT") compressed.push(data);
    else if (PIXEL_CHUNKS.includes(type)) header.push(data);
  }
  const pixels = await new Response(new Blob(compressed).stream().pipeThrough(new DecompressionStream("deflate")))
    .blob();
  const hash = new DataView(await crypto.subtle.digest("SHA-1", await new Blob([...header, pixels]).arrayBuffer()));
  return `${view.getUint32(16)} × ${view.getUint32(20)}, ${hash.getBigUint64(0).toString(16)}`;
}
