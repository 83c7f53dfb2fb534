import { joinText } from "./format.ts";
import { isRecord } from "../is_record.ts";

const PRIME = 0x01000193;

function hashText(text: string, hash: number): number {
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), PRIME);
  return hash;
}

function hashValue(value: unknown, hash: number): number {
  if (typeof value === "string") return hashText(value, hash);
  if (Array.isArray(value)) {
    value.forEach((item, index) => {
      const previous = value[index - 1];
      const joinsOn = index === 0 ||
        (typeof item === "string" && typeof previous === "string" && previous.endsWith("\n"));
      hash = hashValue(item, joinsOn ? hash : hashText(",", hash));
    });
    return hash;
  }
  if (JSON.isRawJSON(value)) return hashValue(JSON.parse(JSON.stringify(value)), hash);
  if (!isRecord(value)) return hashText(`${value},`, hash);
  for (const key of Object.keys(value).sort()) {
    const item = value[key];
    hash = hashText(`${key}:`, hash);
    // Older kernels break base64 into lines, which VS Code joins.
    const isImage = key.startsWith("image/") && key !== "image/svg+xml" && !isRecord(item);
    // A stream says the same wherever its text is split.
    if (key === "text" && value.output_type === "stream" && Array.isArray(item)) {
      for (const piece of item) hash = hashValue(piece, hash);
    } else hash = hashValue(isImage ? joinText(item).replaceAll("\n", "") : item, hash);
  }
  return hashText("}", hash);
}

/**
 * A fast 32-bit FNV hash of what a JSON value says, for noticing that it changed. It is the same after another program
 * has saved the notebook with other key order, number spelling or splitting of text into lines.
 */
export function fingerprint(value: unknown): string {
  return (hashValue(value, 0x811c9dc5) >>> 0).toString(16).padStart(8, "0");
}
