import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { brotliCompressSync, constants } from "node:zlib";
import { cachePath } from "../project.ts";
import { replaceFile } from "./files.ts";

export const QUICK = 1;
export const SMALLEST = 11;

/** The highest quality takes seconds for each megabyte, so results are kept by content. */
function compress(content: Uint8Array, quality: number): Uint8Array {
  const params = { [constants.BROTLI_PARAM_QUALITY]: quality, [constants.BROTLI_PARAM_LGWIN]: 22 };
  if (quality === QUICK) return brotliCompressSync(content, { params });
  const kept = cachePath("brotli", `${createHash("sha256").update(content).digest("hex")}-${quality}`);
  if (!existsSync(kept)) replaceFile(kept, brotliCompressSync(content, { params }));
  return readFileSync(kept);
}

export function compressAll(files: ReadonlyMap<string, Uint8Array>, quality: number): Map<string, Uint8Array> {
  return new Map([...files].map(([name, content]) => [name, compress(content, quality)]));
}
