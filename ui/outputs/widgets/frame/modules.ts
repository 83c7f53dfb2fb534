/// <reference lib="dom" />
import * as base from "@jupyter-widgets/base";
import * as controls from "@jupyter-widgets/controls";
import { OutputModel, OutputView } from "./output.ts";

type Module = Record<string, unknown>;

const OWN: Record<string, Module> = {
  "@jupyter-widgets/base": base,
  "@jupyter-widgets/controls": controls,
  "@jupyter-widgets/output": { OutputModel, OutputView },
};

/** Widgets' classes by module. A third party's module is one AMD file, as its package installs it for Jupyter. */
export class Modules {
  readonly #loaded = new Map(Object.entries(OWN).map(([name, module]) => [name, Promise.resolve(module)]));
  readonly #codeOf: (name: string) => Promise<string>;

  constructor(codeOf: (name: string) => Promise<string>) {
    this.#codeOf = codeOf;
  }

  load(name: string): Promise<Module> {
    if (!this.#loaded.has(name)) this.#loaded.set(name, this.#codeOf(name).then((code) => this.#run(name, code)));
    return this.#loaded.get(name)!;
  }

  async #run(name: string, code: string): Promise<Module> {
    let definition: unknown[] = [];
    const define = Object.assign((...parts: unknown[]) => definition = parts, { amd: {} });
    new Function("define", code)(define);
    const factory = definition.at(-1);
    if (factory === undefined) throw new Error(`${name} is not an AMD module`);
    if (typeof factory !== "function") return factory as Module;
    const module = { id: name, uri: location.href, exports: {} };
    const special: Module = { module, exports: module.exports, require: (other: string) => OWN[other] };
    const needs: string[] = definition.find(Array.isArray) ?? ["require", "exports", "module"];
    return factory(...await Promise.all(needs.map((need) => special[need] ?? this.load(need)))) ?? module.exports;
  }
}
