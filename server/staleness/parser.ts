/** Loaded on first use, since it carries the text of the Python that does the work. */
import effects from "../../kernel/notebench_probe/effects.py" with { type: "text" };
import expressions from "../../kernel/notebench_probe/effects_expressions.py" with { type: "text" };
import magics from "../../kernel/notebench_probe/effects_magics.py" with { type: "text" };
import nodes from "../../kernel/notebench_probe/effects_nodes.py" with { type: "text" };
import type { Kernel } from "../kernels/kernel.ts";
import { kernelLanguage, Probe } from "../kernels/probe.ts";
import type { Effects } from "./effects.ts";

const probe = new Probe({ effects_nodes: nodes, effects_magics: magics, effects_expressions: expressions, effects });

/** Undefined if the kernel is not Python's. */
export async function analyse(kernel: Kernel, sources: readonly string[]): Promise<Effects[] | undefined> {
  if (await kernelLanguage(kernel) !== "python") return undefined;
  return await probe.call(kernel, "effects.analyse", { sources });
}
