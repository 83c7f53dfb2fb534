/** Tells from folders alone whether Python would find a module. */
import { join, resolve } from "node:path";
import { attempt, isFile, isFolder, namesIn, readText } from "../files/lenient.ts";
import { needsNoFile } from "./python_names.ts";

interface Listing {
  readonly changedAt: number;
  /** Each entry's name up to its first dot, which is the module that it may be. */
  readonly modules: ReadonlySet<string>;
  /** The `.pth` files, and the modules of editable installs that these load. */
  readonly hooks: readonly string[];
}

const MODULE_FILE = /^([^.]+)(?:\.pyc?|\.pyw|(?:\.[^.]+)?\.(?:so|pyd))?$/;
const HOOK_FILE = /\.pth$|^_.*editable.*\.py$/;
const MAX_LISTINGS = 100;
/** A file system's clock may tick this slowly, so a folder that changed just now may change again unnoticed. */
const SETTLED_MS = 2_000;
const listings = new Map<string, Listing>();

function listingOf(folder: string): Listing | undefined {
  const changedAt = attempt(() => Deno.statSync(folder).mtime?.getTime());
  if (changedAt === undefined) return undefined;
  if (listings.get(folder)?.changedAt === changedAt) return listings.get(folder);
  const names = namesIn(folder);
  const modules = new Set(names.flatMap((name) => MODULE_FILE.exec(name)?.[1] ?? []));
  const listing = { changedAt, modules, hooks: names.filter((name) => HOOK_FILE.test(name)) };
  if (listings.size >= MAX_LISTINGS) listings.clear();
  if (Date.now() - changedAt > SETTLED_MS) listings.set(folder, listing);
  return listing;
}

export class ModuleFinder {
  readonly #folders: readonly string[];
  #extension?: { folders: string[]; hookText: string };

  constructor(folders: readonly string[]) {
    this.#folders = folders;
  }

  /** The first part of a dotted name that is not there, if any. Only a namespace such as `google` is looked into. */
  missingPartOf(module: string): string | undefined {
    const parts = module.split(".");
    if (needsNoFile(parts[0]) || !missingIn(this.#folders, parts)) return undefined;
    const { folders, hookText } = this.#extension ??= this.#readHooks();
    // A hook may serve a module from anywhere, and an archive may hold any.
    const isHooked = new RegExp(String.raw`["']${parts[0]}["'.]|\b_${parts[0]}_`).test(hookText);
    return isHooked || folders.some(isFile) ? undefined : missingIn([...this.#folders, ...folders], parts);
  }

  #readHooks(): { folders: string[]; hookText: string } {
    // pip's own wheel is an archive too, but holds only pip.
    const folders = this.#folders.filter((folder) => !folder.endsWith(".whl") && isFile(folder));
    let hookText = "";
    for (const folder of this.#folders) {
      for (const name of listingOf(folder)?.hooks ?? []) {
        const text = readText(join(folder, name)) ?? "";
        hookText += text;
        const lines = name.endsWith(".pth") ? text.split(/\r?\n/) : [];
        folders.push(...lines.filter((line) => /^(?!#|import\s)\S/.test(line)).map((line) => resolve(folder, line)));
      }
    }
    return { folders, hookText };
  }
}

function missingIn(folders: readonly string[], [first, ...rest]: readonly string[]): string | undefined {
  const places = [];
  for (const folder of folders) {
    if (!listingOf(folder)?.modules.has(first)) continue;
    const place = join(folder, first);
    if (rest.length === 0 || !isFolder(place) || listingOf(place)?.modules.has("__init__")) return undefined;
    places.push(place);
  }
  if (places.length === 0) return first;
  const inner = missingIn(places, rest);
  return inner && `${first}.${inner}`;
}
