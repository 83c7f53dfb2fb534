/// <reference lib="dom" />
import type { ReactiveController, ReactiveControllerHost } from "lit";
import type { FolderEntry } from "../../server/operations/folders.ts";
import type { Api } from "../api/client.ts";
import { isTop, serverOf, titleOf } from "./paths.ts";

/** Kernels that an agent starts or stops, and the passing of time, give no event. */
const REFRESH_MS = 15_000;
/** A server reports no change in its folders at all. */
const SERVER_REFRESH_MS = 4_000;
/** Every autosave is a change in the folder. */
const GAP_MS = 150;

let collator: Intl.Collator | undefined;

/** Folders first, and "run 2" before "run 10". */
function inReadingOrder(a: FolderEntry, b: FolderEntry): number {
  collator ??= new Intl.Collator(undefined, { numeric: true });
  return a.kind.localeCompare(b.kind) || collator.compare(titleOf(a.name), titleOf(b.name));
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
      }, GAP_MS);
    };
    const stops = [
      api.watchFolder(folder, refreshSoon),
      // What changed before the watch began is not reported.
      api.onConnection((connection) => connection === "online" && refreshSoon()),
    ];
    const interval = serverOf(folder) ? SERVER_REFRESH_MS : REFRESH_MS;
    const timer = setInterval(() => !document.hidden && api.connection === "online" && refreshSoon(), interval);
    this.#stop = () => {
      for (const stop of stops) stop();
      clearTimeout(soon);
      clearInterval(timer);
    };
    void this.refresh();
  }

  async refresh(): Promise<void> {
    if (!this.#stop) return;
    const request = ++this.#latest;
    try {
      const { entries } = await this.#api!.call("list_folder", { path: this.#folder });
      if (request !== this.#latest) return;
      this.entries = entries.sort(inReadingOrder);
      this.failure = undefined;
    } catch (error) {
      if (request !== this.#latest) return;
      this.failure = error;
      if ((error as { code?: string }).code === "not_found" && !isTop(this.#folder!)) this.#onGone();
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
