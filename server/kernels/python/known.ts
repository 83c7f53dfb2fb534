/** Which interpreters this user has run through notebench, and so may be started before any code is asked for. */
import { attempt, isFile, writeWhole } from "../../files/lenient.ts";
import { dataPath } from "../../system/home.ts";
import { digest } from "../../common/notebook/digest.ts";
import { fileIdentity, type Interpreter } from "./interpreter.ts";
import type { Kernelspec } from "./kernelspecs.ts";

/** A kernelspec counts too, because its variables can make a familiar interpreter load anything. */
function markerFor({ fingerprint }: Interpreter, kernelspec?: Kernelspec): string {
  const name = kernelspec ? digest(JSON.stringify([fingerprint, fileIdentity(kernelspec.file)]), 40) : fingerprint;
  return dataPath("python", "known", name);
}

export function isKnown(interpreter: Interpreter, kernelspec?: Kernelspec): boolean {
  return isFile(markerFor(interpreter, kernelspec));
}

/** Never fails: with an unwritable home folder kernels still run, only none is warmed. */
export function markKnown(interpreter: Interpreter, kernelspec?: Kernelspec): void {
  const marker = markerFor(interpreter, kernelspec);
  if (!isFile(marker)) attempt(() => writeWhole(marker, interpreter.executable));
}
