/** Which of the listed choices a running kernel was started from. Its description cannot tell: titles repeat. */
import { resolve } from "node:path";
import { realPath } from "../files/lenient.ts";
import type { Kernel } from "./kernel.ts";
import type { KernelChoice } from "./python/environments.ts";
import { environmentOf } from "./python/layout.ts";

interface Origin {
  readonly kernelspec?: string;
  readonly executable?: string;
  readonly fingerprint?: string;
}

const origins = new WeakMap<Kernel, Origin>();

export function startedFrom(kernel: Kernel, origin: Origin): Kernel {
  origins.set(kernel, origin);
  return kernel;
}

/** The fingerprint of a sidecar's interpreter. Other kernels have none. */
export function interpreterOf(kernel: Kernel): string | undefined {
  return origins.get(kernel)?.fingerprint;
}

/** An environment has several names for its interpreter, and each may be a link to another environment's. */
const identityOf = (executable: string): string => realPath(environmentOf(executable)?.prefix ?? executable);

export function choiceInUse(kernel: Kernel, choices: readonly KernelChoice[], root: string): string | undefined {
  const { kernelspec, executable } = origins.get(kernel) ?? {};
  return choices.find(({ name, origin }) =>
    origin === "kernelspec"
      ? name.toLowerCase() === kernelspec?.toLowerCase()
      : !kernelspec && executable && identityOf(resolve(root, name)) === identityOf(executable)
  )?.name;
}
