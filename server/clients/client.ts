import { sep } from "node:path";
import { canonicalPath } from "../files/canonical.ts";
import { FIGURES } from "../history/copies.ts";
import { isWithin } from "../live/root.ts";
import { dataPath } from "../system/home.ts";
import { Failure } from "../common/failure.ts";
import type { Grant } from "./grant.ts";
import type { Files } from "../live/files.ts";
import type { LiveNotebook } from "../live/live_notebook.ts";
import type { Caller } from "../live/caller.ts";
import { filesOf, type RootSource, type Source } from "../live/source.ts";
import { NAMED_PATH } from "../common/named_path.ts";
import { View } from "./view.ts";

export { PERSON } from "../history/record.ts";

export const HOST_LOSS_NOTICE =
  "The notebench host ended and was started again. Kernels are new, and variables are gone " +
  "unless a reply says that they are restored. Saved work is intact.";

/** One connected agent, panel or command. */
export class Client implements Caller {
  readonly grant: Grant;
  readonly root: RootSource;
  /** The places beyond its root that it reaches now. */
  otherSources: () => readonly Source[] = () => [];
  /** The key of the notebook that it last read, which is the one it means when it names none. */
  lastRead?: string;
  /** Who history says made its changes. */
  name: string;
  /** Things to tell it with its next reply. */
  readonly notices: string[] = [];
  /** The topics on which it has had advice that is given only once. */
  readonly advised = new Set<string>();
  /** Of the process it speaks through, where there is one. */
  pid?: number;
  /** What the person has selected, if this is a panel. */
  selection?: {
    readonly notebook: LiveNotebook;
    readonly cellId?: string;
    readonly isTyping?: boolean;
    readonly at: number;
  };
  /** Gives a single-use link to the panel, opened at a path from the root. */
  readonly linkToPanel?: (path?: string) => Promise<string>;
  readonly #views = new WeakMap<LiveNotebook, View>();

  constructor(grant: Grant, root: RootSource, name: string, linkToPanel?: Client["linkToPanel"]) {
    this.linkToPanel = linkToPanel;
    this.grant = grant;
    this.root = root;
    this.name = name;
  }

  sourceOf(path: string): Source {
    const source = this.otherSources().find((other) => other.claims(path));
    const name = NAMED_PATH.exec(path)?.[1];
    if (source) return source;
    if (name === undefined) {
      if (this.grant.readOnly && this.isKeptFrom(this.root.resolve(path))) this.requireWrite("read what history keeps");
      return this.root;
    }
    throw new Failure(
      "not_found",
      `No server named ${JSON.stringify(name)} is connected. Call list_servers, and then connect_server.`,
    );
  }

  /** Figure copies, and a data folder that lies in the root, hold what was removed. That is not for a reader. */
  isKeptFrom(key: string): boolean {
    if (!this.grant.readOnly) return false;
    return key.replaceAll(sep, "/").includes(`/${FIGURES}/`) || isWithin(canonicalPath(dataPath("history")), key);
  }

  /** The files that a path is among, and its key there. */
  locate(path: string): { files: Files; key: string } {
    const files = filesOf(this.sourceOf(path));
    return { files, key: files.resolve(path) };
  }

  resolveNotebook(path: string): string {
    return this.sourceOf(path).resolveNotebook(path);
  }

  reaches(key: string): boolean {
    return this.#holderOf(key) !== undefined;
  }

  /** How replies to this client name a key. */
  show(key: string): string {
    return this.#holderOf(key)?.show(key) ?? "a notebook that is no longer in reach";
  }

  #holderOf(key: string): Source | undefined {
    return this.root.contains(key) ? this.root : this.otherSources().find((source) => source.contains(key));
  }

  view(notebook: LiveNotebook): View {
    if (!this.#views.has(notebook)) this.#views.set(notebook, new View());
    return this.#views.get(notebook)!;
  }

  hasOpened(notebook: LiveNotebook): boolean {
    return this.#views.has(notebook);
  }

  requireWrite(what: string): void {
    if (!this.grant.readOnly) return;
    throw new Failure("read_only", `Cannot ${what}: this connection is read-only. Ask the user to drop --read-only.`);
  }
}
