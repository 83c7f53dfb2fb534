/** The places beyond its first folder that a window gives the clients of its endpoint. */
import { isAbsolute } from "node:path";
import { Failure } from "../../common/failure.ts";
import { canonicalPath } from "../../files/canonical.ts";
import type { Backend } from "../../live/backend.ts";
import { LOCAL_KERNELS } from "../disk/local_kernels.ts";
import { LocalSource } from "../disk/local_source.ts";
import type { Source } from "../../live/source.ts";
import type { Store } from "../../live/store.ts";
import type { NotebookState, WindowState } from "../../common/vscode/protocol.ts";

const UNTITLED = "untitled";

/** Another folder of the window, whose paths are `NAME://from/that/folder`. */
class FolderSource extends LocalSource {
  readonly prefix: string;

  constructor(name: string, path: string) {
    super(path);
    this.prefix = `${name}://`;
  }

  override claims(path: string): boolean {
    return path.startsWith(this.prefix) || super.claims(path);
  }

  override resolve(path: string): string {
    return super.resolve(path.startsWith(this.prefix) ? path.slice(this.prefix.length) : path);
  }

  override show(key: string): string {
    return this.prefix + (key === this.path ? "" : super.show(key));
  }
}

export function folderSources(folders: WindowState["folders"]): Source[] {
  const taken = new Set([UNTITLED]);
  return folders.map(({ name, path }) => {
    const plain = name.replace(/[/\\:]/g, "-") || "folder";
    let unique = plain;
    for (let nth = 2; taken.has(unique); nth++) unique = `${plain}-${nth}`;
    taken.add(unique);
    return new FolderSource(unique, path);
  });
}

function notOpen(): Failure {
  return new Failure("not_found", "VS Code has no such notebook open. kernel_status lists those it has.");
}

const CLOSED: Store = {
  snapshot: () => Promise.reject(notOpen()),
  apply: () => Promise.reject(notOpen()),
  looksChanged: () => true,
  watch: () => () => {},
};

/** The open notebooks that lie in no folder: files by their absolute paths, and the rest as `untitled://NAME`. */
export class LooseNotebooks implements Source {
  readonly #keysByPath = new Map<string, string>();

  /** Gives the path of a notebook that is now in reach. */
  add({ file, name }: NotebookState): string {
    let path = file ? canonicalPath(file) : `${UNTITLED}://${name}`;
    for (let nth = 2; !file && this.#keysByPath.has(path); nth++) path = `${UNTITLED}://${nth}/${name}`;
    // Every window has an Untitled-1, and has another once that is closed.
    this.#keysByPath.set(path, file ? path : `${UNTITLED}://${crypto.randomUUID()}/${name}`);
    return path;
  }

  remove(key: string): void {
    this.#keysByPath.delete(this.show(key));
  }

  claims(path: string): boolean {
    return path.startsWith(`${UNTITLED}://`) || this.#find(path) !== undefined;
  }

  resolveNotebook(path: string): string {
    const key = this.#find(path);
    if (key) return key;
    throw notOpen();
  }

  contains(key: string): boolean {
    return [...this.#keysByPath.values()].includes(key);
  }

  show(key: string): string {
    return [...this.#keysByPath].find(([, known]) => known === key)?.[0] ?? key;
  }

  /** For an untitled notebook once it has closed. */
  backendFor(): Backend {
    return { store: CLOSED, kernels: LOCAL_KERNELS };
  }

  #find(path: string): string | undefined {
    const isFile = this.#keysByPath.size > 0 && isAbsolute(path) && !path.includes("\0");
    return this.#keysByPath.get(isFile ? canonicalPath(path) : path);
  }
}
