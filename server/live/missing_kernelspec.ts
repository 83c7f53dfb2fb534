/** A notebook may name a kernel that is not installed. notebench runs it on another, but Jupyter does not. */
import { kernelMetadata, type Metadata } from "../common/notebook/format.ts";
import { kernelNameOf, kernelspecFor, namesNoKernel } from "../kernels/language.ts";
import type { KernelProvider, KernelRequest } from "../kernels/provider.ts";

export interface MissingKernelspec {
  readonly name: string;
  /** The metadata's `kernelspec` for the kernel that takes its place, which for Python is the generic one. */
  readonly replacement: Metadata;
}

/** Fails if there is no kernel for the notebook's language either. */
export async function findMissingKernelspec(
  kernels: KernelProvider,
  request: KernelRequest,
): Promise<MissingKernelspec | undefined> {
  if (namesNoKernel(request)) return undefined;
  const specs = (await kernels.list(request)).filter(({ origin, isBroken }) => origin === "kernelspec" && !isBroken)
    .map((spec) => ({ ...spec, name: spec.name.toLowerCase() }));
  const name = kernelNameOf(request);
  if (specs.some((spec) => spec.name === name)) return undefined;
  return { name, replacement: kernelMetadata(kernelspecFor(request, specs, "here")).kernelspec };
}

/** `mend` is how the reader would have the metadata mended. */
export function missingKernelspecText({ name, replacement }: MissingKernelspec, path: string, mend: string): string {
  return `${path} names the kernel ${
    JSON.stringify(name.slice(0, 200))
  }, which is not installed here or has lost its ` +
    `program, so it runs on another. Jupyter and papermill would not find it. Install that kernel, or have the ` +
    `notebook name ${JSON.stringify(replacement.name)} instead: ${mend}`;
}
