/// <reference lib="dom" />
import type { ReactiveController, ReactiveControllerHost } from "lit";
import type { Api } from "../api/client.ts";
import type { KernelState } from "./marks.ts";
import { ROOT } from "./paths.ts";

export interface ListedEntry {
  readonly name: string;
  readonly path: string;
  readonly kind: "folder" | "notebook";
  readonly modified?: string;
  readonly kernel?: KernelState;
}

/** Kernels that an agent starts or stops, and the passing of time, give no event. */
const REFRESH_MS = 15_000;
/** Every autosave is a change in the folder. */
const GAP_MS = 150;

/** Keeps one folder's entries current for an element. */
export class FolderListing implements ReactiveController {
  entries?: readonly ListedEntry[];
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
      api.onConnection(() => api.connection === "online" && refreshSoon()),
    ];
    const timer = setInterval(() => !document.hidden && api.connection === "online" && refreshSoon(), REFRESH_MS);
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
      this.entries = entries;
      this.failure = undefined;
    } catch (error) {
      if (request !== this.#latest) return;
      this.failure = error;
      if ((error as { code?: string }).code === "not_found" && this.#folder !== ROOT) this.#onGone();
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
