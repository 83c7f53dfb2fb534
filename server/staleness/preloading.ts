/** The calls that kernel/notebench_observer/preloading.py answers. Loaded on first use, as the observer is. */
import type { Kernel, KernelMessage } from "../kernels/kernel.ts";
import { probe } from "./observer.ts";

/** A module, and the name that is taken from it, if any. */
export type Import = readonly [module: string, name: string | null];

/** The file that an import is said to be in, while its cell's own name is not known. */
const FILE_NAME = "<notebench preload>";

export function leadingImports(kernel: Kernel, source: string): Promise<Import[]> {
  return probe.call(kernel, "preloading.leading_imports", { source });
}

export function resumedImports(kernel: Kernel, folder: string): Promise<Import[]> {
  return probe.call(kernel, "preloading.resumed_imports", { folder });
}

export function worthLoading(
  kernel: Kernel,
  imports: readonly Import[],
  familiar: readonly string[],
): Promise<Import[]> {
  return probe.call(kernel, "preloading.worth_loading", { imports, familiar });
}

/** What it shows is published. Rejects if the import is not one to be done ahead, and the kernel is then of no use. */
export function load(kernel: Kernel, [module, name]: Import, familiar: readonly string[], root: string): Promise<void> {
  return probe.call(kernel, "preloading.load", { module, name, familiar, root, file_name: FILE_NAME });
}

/** A warning may name the line that imports, and only the cell itself can give that. */
export function namesItsLine({ content }: KernelMessage): boolean {
  return JSON.stringify(content).includes(FILE_NAME);
}

/** Says whether the imports would still come to the same. The statements that make them will show `outputs`. */
export function adopt(kernel: Kernel, outputs: readonly KernelMessage[][] | null): Promise<boolean> {
  return probe.call(kernel, "preloading.adopt", { outputs });
}
