/// <reference lib="dom" />
import type { ReactiveController, ReactiveControllerHost } from "lit";
import type { FolderEntry } from "../../server/operations/folders.ts";
import type { Api } from "../api/client.ts";
import { codeOf } from "../kit/error_code.ts";
import { isTop, serverOf, titleOf } from "./paths.ts";

/** Kernels that an agent starts or stops, and the passing of time, give no event. */
const REFRESH_MS = 15_000;
/** A server reports no change in its folders at all. */
const SERVER_REFRESH_MS = 4_000;
/** Every autosave is a change in the folder. */
const GAP_MS = 150;
/** A folder of many entries is left alone for this many times as long as listing it took. */
const REST_FACTOR = 5;
const MANY = 1_000;
const KINDS = ["folder", "notebook", "file"];

let collator: Intl.Collator | undefined;

/** Folders, notebooks and then other files, with "run 2" before "run 10". */
function inReadingOrder(entries: readonly FolderEntry[]): FolderEntry[] {
  const { compare } = collator ??= new Intl.Collator(undefined, { numeric: true });
  return entries.map((entry) => ({ entry, rank: KINDS.indexOf(entry.kind), title: titleOf(entry.name) }))
    .sort((a, b) => a.rank - b.rank || compare(a.title, b.title)).map(({ entry }) => entry);
}

/** Keeps one folder's entries current for an element. */
export class FolderListing implements ReactiveController {
  entries?: readonly FolderEntry[];
  failure?: unknown;

  readonly #host: ReactiveControllerHost;
  readonly #onGone: () => void;
  #api?: Api;
  #folder?: string;
  #stop?: () => void;
  #latest = 0;
  #restsUntil = 0;

  constructor(host: ReactiveControllerHost, onGone: () => void) {
    this.#host = host;
    this.#onGone = onGone;
    host.addController(this);
  }

  get isSettled(): boolean {
    return this.entries !== undefined || this.failure !== undefined;
  }

  follow(api: Api, folder: string): void {
    if (this.#stop && api === this.#api && folder === this.#folder) return;
    this.#stop?.();
    this.#api = api;
    this.#folder = folder;
    this.entries = this.failure = undefined;
    let soon: ReturnType<typeof setTimeout> | undefined;
    const refreshSoon = (): void => {
      soon ??= setTimeout(() => {
        soon = undefined;
        void this.refresh();
      }, Math.max(GAP_MS, this.#restsUntil - performance.now()));
    };
    const stopWatching = api.watchFolder(folder, refreshSoon);
    const interval = serverOf(folder) ? SERVER_REFRESH_MS : REFRESH_MS;
    const timer = setInterval(() => !document.hidden && api.connection === "online" && refreshSoon(), interval);
    this.#stop = () => {
      stopWatching();
      clearTimeout(soon);
      clearInterval(timer);
    };
    void this.refresh();
  }

  async refresh(): Promise<void> {
    if (!this.#stop) return;
    const request = ++this.#latest;
    // A change between the listing and the start of the watch would go unseen.
    await this.#api!.watching;
    const started = performance.now();
    try {
      const { entries } = await this.#api!.call("list_folder", { path: this.#folder, allFiles: true });
      if (request !== this.#latest) return;
      this.entries = inReadingOrder(entries);
      const now = performance.now();
      this.#restsUntil = entries.length < MANY ? 0 : now + Math.min(REFRESH_MS, (now - started) * REST_FACTOR);
      this.failure = undefined;
    } catch (error) {
      if (request !== this.#latest) return;
      this.failure = error;
      if (codeOf(error) === "not_found" && !isTop(this.#folder!)) this.#onGone();
    }
    this.#host.requestUpdate();
  }

  hostConnected(): void {
    this.#host.requestUpdate();
  }

  hostDisconnected(): void {
    this.#stop?.();
    this.#stop = undefined;
  }
}
