/** Goes down a notebook's cells as a run would, and finds what is sure to break. It reads files, and runs nothing. */
import { join, resolve } from "node:path";
import type { CellPlace, Fault, Problem } from "../common/problems.ts";
import { namesIn, readText } from "../files/lenient.ts";
import type { KernelSite } from "../kernels/provider.ts";
import { homeFolder, under } from "../kernels/python/platform.ts";
import type { CellNeeds, FunctionSource } from "./cell_needs.ts";
import { FileForecast } from "./file_forecast.ts";
import { type HiddenEffects, hiddenEffectsOf } from "./hidden_effects.ts";
import { ModuleFinder } from "./module_finder.ts";
import { findNearby } from "./nearby_file.ts";
import { isPredefined } from "./python_names.ts";

export interface CheckedCell extends CellPlace {
  readonly source: string;
  /** Nothing is said of it, as it has just run well or is meant to fail. */
  readonly isExempt: boolean;
}

export interface Surroundings {
  readonly needsOf: (source: string) => CellNeeds;
  /** Without it, only names are checked. */
  readonly site?: KernelSite;
  /** Whether the caller may learn that a file is not there. */
  readonly mayLookAt: (path: string) => boolean;
}

export function findProblems(cells: readonly CheckedCell[], surroundings: Surroundings): Problem[] {
  const walk = new Walk(cells, surroundings);
  return cells.flatMap((cell) => {
    const { id, index, source, isExempt } = cell;
    return walk.pass(source, index, isExempt).map((fault) => ({ ...fault, cell: { id, index } }));
  });
}

class Walk {
  readonly #surroundings: Surroundings;
  readonly #cells: readonly CheckedCell[];
  readonly #defined = new Set<string>();
  /** Those that have yet to be called. */
  readonly #functions = new Map<string, FunctionSource>();
  readonly #files = new FileForecast();
  readonly #modules?: ModuleFinder;
  readonly #seen = { modules: new Set<string>(), files: new Set<string>(), missing: new Set<string>() };
  readonly #hidden = { names: false, modules: false, files: false };
  #definers?: Map<string, CheckedCell>;

  constructor(cells: readonly CheckedCell[], surroundings: Surroundings) {
    this.#cells = cells;
    this.#surroundings = surroundings;
    const { site } = surroundings;
    this.#modules = site?.python && new ModuleFinder([...site.python.importFolders, site.workFolder]);
    for (const source of site ? startupSources(site) : []) this.pass(source, -1, true);
  }

  pass(source: string, index: number, isExempt: boolean): Fault[] {
    const needs = this.#surroundings.needsOf(source);
    // The script that `%run` names has to be there before it can do anything.
    const filesWereHidden = this.#hidden.files;
    this.#hide(needs.hidden);
    if (needs.hidden.names) this.#files.forgetVariables();
    const read = this.#files.follow(needs);
    const checksFiles = /^\s*%run\b/.test(source) ? !filesWereHidden : undefined;
    const imports = needs.imports.flatMap((module) => this.#import(module));
    const files = (checksFiles ?? !this.#hidden.files) ? read.slice(0, checksFiles ? 1 : undefined) : [];
    const faults = [...imports, ...this.#names(needs, index), ...files.flatMap((path) => this.#file(path))];
    return isExempt ? [] : faults;
  }

  #hide(effects: Partial<HiddenEffects>): void {
    for (const kind of ["names", "modules", "files"] as const) this.#hidden[kind] ||= effects[kind] ?? false;
  }

  #names({ reads, binds, calls, functions }: CellNeeds, index: number): Fault[] {
    if (this.#hidden.names) return [];
    const faults: Fault[] = [];
    const use = (name: string, via?: string): void => {
      if (this.#defined.has(name) || isPredefined(name)) return;
      this.#defined.add(name);
      faults.push({ kind: "name", name, definedIn: this.#definerBelow(name, index), via });
    };
    for (const name of reads) use(name);
    for (const name of binds) {
      this.#defined.add(name);
      this.#functions.delete(name);
    }
    for (const [name, source] of functions) this.#functions.set(name, source);
    const called = new Set(calls);
    for (const name of called) {
      const source = this.#functions.get(name);
      if (!source) continue;
      this.#functions.delete(name);
      const body = this.#surroundings.needsOf(source.body);
      const isGlobal = (used: string): boolean => !source.parameters.includes(used) && !body.binds.includes(used);
      for (const used of body.reads.filter(isGlobal)) use(used, name);
      for (const inner of body.calls.filter(isGlobal)) called.add(inner);
    }
    return faults;
  }

  #definerBelow(name: string, index: number): CellPlace | undefined {
    this.#definers ??= new Map(
      this.#cells.toReversed().flatMap((cell) => {
        const { binds, reads } = this.#surroundings.needsOf(cell.source);
        return binds.filter((bound) => !reads.includes(bound)).map((bound) => [bound, cell] as const);
      }),
    );
    const cell = this.#definers.get(name);
    return cell && cell.index > index ? { id: cell.id, index: cell.index } : undefined;
  }

  #import(module: string): Fault[] {
    const { site } = this.#surroundings;
    if (!site || !isFirst(this.#seen.modules, module)) return [];
    const stem = join(site.workFolder, ...module.split("."));
    // Python takes a package before a module of the same name.
    const own = readText(join(stem, "__init__.py")) ?? readText(`${stem}.py`);
    if (own !== undefined) {
      // A helper of the user's may extend the path, or fetch the data.
      this.#hide({ ...hiddenEffectsOf(own), names: false });
      this.#files.mention(own);
      return [];
    }
    const name = this.#hidden.modules ? undefined : this.#modules?.missingPartOf(module);
    if (!name || this.#files.isMentioned(`${name.replaceAll(".", "/")}.py`)) return [];
    return !this.#files.isMentioned(`${name}/__init__.py`) && isFirst(this.#seen.missing, name)
      ? [{ kind: "import", name }]
      : [];
  }

  #file(name: string): Fault[] {
    const { site, mayLookAt } = this.#surroundings;
    if (!site || !isFirst(this.#seen.files, name)) return [];
    const path = resolve(site.workFolder, name.replace(/^~(?=\/)/, () => homeFolder(site.env) ?? "~"));
    if (!mayLookAt(path) || !isAbsent(path) || this.#files.mayBeMade(name)) return [];
    const nearby = findNearby(site.workFolder, name, mayLookAt);
    return [{ kind: "file", name, ...nearby && { nearby } }];
  }
}

function isFirst(seen: Set<string>, item: string): boolean {
  return seen.size < seen.add(item).size;
}

/** A file that may not be looked at is not known to be absent. */
function isAbsent(path: string): boolean {
  try {
    return !Deno.statSync(path);
  } catch (error) {
    return error instanceof Deno.errors.NotFound;
  }
}

/** What the user's IPython profile runs before the first cell. */
function startupSources({ env }: KernelSite): string[] {
  const [folder] = env.IPYTHONDIR ? [env.IPYTHONDIR] : under(homeFolder(env), ".ipython");
  if (!folder) return [];
  const [profile, startup] = [join(folder, "profile_default"), join(folder, "profile_default", "startup")];
  const scripts = namesIn(startup).filter((name) => /\.i?py$/.test(name)).map((name) => readText(join(startup, name)));
  const hasLines = ["ipython_config.py", "ipython_kernel_config.py"]
    .some((name) => /^[^#\n]*\bexec_lines\b/m.test(readText(join(profile, name)) ?? ""));
  return [...scripts.filter((text) => text !== undefined), ...hasLines ? ["exec(lines)"] : []];
}
