/** Finds the names that do not have the values which a run from the top ends with. */
import type { Binding, Namespace, Version } from "./namespace.ts";

/** Each such name, with the version that it should have. */
export function departures(wanted: Namespace, kernel: Namespace): [string, Version][] {
  const found: [string, Version][] = [];
  wanted.names.forEach((binding, name) => {
    if (departs(name, binding, wanted, kernel)) found.push([name, wanted.version(name)]);
  });
  return found;
}

function departs(name: string, binding: Binding | undefined, wanted: Namespace, kernel: Namespace): boolean {
  return binding !== undefined && !binding.isIncidental && !kernel.agrees(name, binding, wanted) &&
    wanted.version(name).signature !== kernel.version(name).signature;
}

/** Once two models agree, looks only at the names that have been bound since, for as long as those agree too. */
export class DepartureWatch {
  /** Undefined when any name may differ. */
  #suspects?: Set<string>;
  readonly #suspect = (name?: string): void => {
    if (name === undefined) this.#suspects = undefined;
    else this.#suspects?.add(name);
  };

  find(wanted: Namespace, kernel: Namespace): [string, Version][] {
    const hasHeardAll = wanted.onChange === this.#suspect && kernel.onChange === this.#suspect;
    const stillAgree = hasHeardAll &&
      this.#suspects?.values().every((name) => !departs(name, wanted.names.get(name), wanted, kernel));
    const found = stillAgree ? [] : departures(wanted, kernel);
    this.#suspects = found.length === 0 ? new Set() : undefined;
    wanted.onChange = kernel.onChange = this.#suspect;
    return found;
  }
}
