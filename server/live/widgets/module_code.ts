/** The JavaScript of third-party widgets, which is read in the kernel and so is found on any machine. */
import widgetModules from "../../../kernel/notebench_probe/widget_modules.py" with { type: "text" };
import type { Kernel } from "../../kernels/kernel.ts";
import { Probe } from "../../kernels/probe.ts";

const probe = new Probe({ widget_modules: widgetModules });
const found = new WeakMap<Kernel, Map<string, Promise<string | undefined>>>();

/** Undefined if the kernel's environment has none. Waits for as long as a cell runs, the first time. */
export function moduleCode(kernel: Kernel, name: string): Promise<string | undefined> {
  const known = found.get(kernel) ?? new Map<string, Promise<string | undefined>>();
  found.set(kernel, known);
  if (!known.has(name)) {
    const code = probe.call<string | null>(kernel, "widget_modules.read", { name }).then((text) => text ?? undefined);
    known.set(name, code);
    // It may yet be installed.
    code.catch(() => undefined).then((text) => text ?? known.delete(name));
  }
  return known.get(name)!;
}
