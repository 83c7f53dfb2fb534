import { Failure } from "./failure.ts";
import { percentDecoded } from "./percent_decoded.ts";

/** The first parts of the paths of Jupyter's own pages. What comes before one is the server's base URL. */
const PAGES = new Set([
  "lab",
  "doc",
  "tree",
  "notebooks",
  "edit",
  "consoles",
  "terminals",
  "nbclassic",
  "login",
  "api",
]);
/** Followed by a file's path, where one of these comes first in a page's own path. */
const FILE_PAGE =
  /^(?:(?:lab|doc)\/(?:workspaces\/[^/]+\/)?tree|(?:nbclassic\/)?(?:tree|notebooks|edit))\/(?:RTC:)?(.*)/s;

export interface Reading {
  /** Ends in a slash. */
  readonly base: URL;
  /** The file or folder that the page shows, or "". */
  readonly path: string;
}

/** Gives the token in a URL from a browser or a server's log, and the ways to read the rest, the likeliest first. */
export function readPastedUrl(pasted: string): { token?: string; readings: Reading[] } {
  const text = pasted.trim();
  const isLocal = /^(localhost|127\.[\d.]+|\[::1\])([:/?]|$)/.test(text);
  const full = text.includes("://") ? text : `${isLocal ? "http" : "https"}://${text}`;
  const url = URL.canParse(full) ? new URL(full) : undefined;
  // The text is not quoted, since it may hold a token.
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new Failure("invalid_arguments", "url is a server's address, such as http://localhost:8888/lab?token=...");
  }
  const parts = url.pathname.split("/").filter(Boolean);
  // On a hub, a user may be called "lab".
  const pages = [...parts.keys()].filter((at) => PAGES.has(parts[at]) && parts[at - 1] !== "user");
  const readings = [...pages, parts.length].map((at) => ({
    base: new URL([url.origin, ...parts.slice(0, at), ""].join("/")),
    path: FILE_PAGE.exec(parts.slice(at).map(percentDecoded).join("/"))?.[1] ?? "",
  }));
  return { token: url.searchParams.get("token") || undefined, readings };
}

/** A pasted URL without its token or password, to be shown. Throws a failure if it is no URL. */
export function publicPart(url: string): string {
  const [{ base }] = readPastedUrl(url).readings;
  return base.origin + base.pathname;
}
