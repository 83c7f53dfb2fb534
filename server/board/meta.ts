/** meta.json, which names the active canvas. */
import { asFailure } from "../common/failure.ts";
import { recordOf } from "../common/is_record.ts";
import { encode } from "../common/bytes.ts";
import { type BoardFolder, META } from "./folder.ts";
import { lineEndOf, textOf } from "./text.ts";
import type { BrokenFile } from "../common/board/types.ts";

function parse(bytes: Uint8Array = new Uint8Array()): Record<string, unknown> {
  const json = JSON.parse(textOf(bytes).trim() || "{}");
  return recordOf(json);
}

export function readActiveCanvas(folder: BoardFolder): string | BrokenFile | undefined {
  try {
    const { activeCanvas } = parse(folder.read(META));
    return activeCanvas === undefined ? undefined : String(activeCanvas);
  } catch (error) {
    const message = error instanceof SyntaxError
      ? "It is not valid JSON. Mend or remove it."
      : asFailure(error).message;
    return { path: META, message };
  }
}

export function withActiveCanvas(bytes: Uint8Array | undefined, activeCanvas: string): Uint8Array {
  const text = `${JSON.stringify({ ...parse(bytes), activeCanvas }, null, 2)}\n`;
  return encode(text.replaceAll("\n", lineEndOf(bytes ? textOf(bytes) : "")));
}
