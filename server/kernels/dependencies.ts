/** Asks a kernel about its packages, so that the answer is true wherever it runs. */
import dependencies from "../../kernel/notebench_probe/dependencies.py" with { type: "text" };
import { readBlock } from "../common/notebook/script_block.ts";
import type { Kernel } from "./kernel.ts";
import { Probe } from "./probe.ts";
import { shellCommand } from "./python/platform.ts";
import { Failure } from "../common/failure.ts";

const probe = new Probe({ dependencies });

export interface NeededPackage {
  readonly name: string;
  /** Absent if it is not installed. */
  readonly version?: string;
  /** It came from a folder, file or repository, so a package of that name on an index may be a stranger's. */
  readonly isLocal?: boolean;
  readonly modules: readonly string[];
  /** The requirement and its `[extras]`, where a cell installs it. */
  readonly asked?: string;
  readonly extras?: string;
}

export interface Needed {
  readonly python: string;
  readonly packages: readonly NeededPackage[];
  /** Modules that are imported, and that no installed package holds. */
  readonly absent: readonly string[];
  /** Positions of the sources that are not valid Python. */
  readonly unreadable: readonly number[];
}

export function neededBy(kernel: Kernel, sources: readonly string[]): Promise<Needed> {
  return probe.call(kernel, "dependencies.needed", { sources });
}

/** Says what the kernel lacks of a block's dependencies, or why that cannot be told. Never fails. */
export async function describeUnmet(kernel: Kernel, block: string): Promise<string | undefined> {
  try {
    const { dependencies: requirements, requiresPython: python } = await readBlock(block);
    const unmet = await probe.call<string[]>(kernel, "dependencies.unmet", { requirements, python });
    if (unmet.length === 0) return undefined;
    const packages = unmet.filter((one) => !one.startsWith("Python ")).map((one) => one.split(" ")[0]);
    const mend = packages.length > 0 ? ` Install with: %pip install ${shellCommand(packages)}` : "";
    return `The notebook declares what ${kernel.description} lacks: ${unmet.join(", ")}.${mend}`;
  } catch (error) {
    if (error instanceof Failure) return error.message;
    return `The notebook's dependencies could not be checked: ${(error as Error).message.trim().split("\n").at(-1)}`;
  }
}
