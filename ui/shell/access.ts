/// <reference lib="dom" />
/** How the full page comes by its token, and keeps it out of the address bar and the browser's history. */
import { recall, remember } from "../kit/storage.ts";

export interface Link {
  readonly token?: string;
  readonly code?: string;
  readonly path?: string;
  readonly cell?: string;
}

/** Each part may be in the query or in the fragment. */
export function readLink({ search, hash }: URL | Location): Link {
  const [query, fragment] = [search, hash].map((part) => new URLSearchParams(part.slice(1)));
  const read = (name: keyof Link) => fragment.get(name) || query.get(name) || undefined;
  return { token: read("token"), code: read("code"), path: read("path"), cell: read("cell") };
}

/** Replaces the address with one that names this notebook and nothing else. */
export function showPath(path: string | undefined): void {
  const query = path ? `?path=${encodeURIComponent(path.toWellFormed()).replaceAll("%2F", "/")}` : "";
  history.replaceState(null, "", location.pathname + query);
}

/**
 * A browser tab keeps its own token, since two may hold different grants. Once the host has accepted one, it is also
 * kept for new tabs, so that a bookmark works.
 */
export class TokenStore {
  readonly #key: string;

  constructor(baseUrl: string) {
    this.#key = `token:${baseUrl}`;
  }

  get token(): string | undefined {
    return recall(this.#key, "sessionStorage") ?? recall(this.#key);
  }

  offered(token: string): void {
    remember(this.#key, token, "sessionStorage");
  }

  accepted(token: string): void {
    remember(this.#key, token);
  }

  refused(token: string): void {
    remember(this.#key, undefined, "sessionStorage");
    if (recall(this.#key) === token) remember(this.#key, undefined);
  }
}
