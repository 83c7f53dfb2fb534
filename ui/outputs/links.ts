/// <reference lib="dom" />
import { percentDecoded } from "../../server/common/percent_decoded.ts";
import { NAMED_PATH } from "../../server/common/named_path.ts";
import type { text } from "./text.ts";

/** A path from the root, for one that is relative to a notebook. Nothing if it leaves the root or server. */
export function besideNotebook(notebookPath: string, relative: string): string | undefined {
  const server = NAMED_PATH.exec(notebookPath)?.[0] ?? "";
  const parts = notebookPath.slice(server.length).split("/").slice(0, -1);
  for (const part of relative.split("/")) {
    if (part === ".." && parts.pop() === undefined) return undefined;
    if (!/^\.{0,2}$/.test(part)) parts.push(part);
  }
  return server + parts.join("/");
}

/** A folder has no tab, and an absolute address is not the notebook's neighbour. */
function namesFile(relative: string): boolean {
  return /\.ipynb$/i.test(relative) || (/\.\w+$/.test(relative) && !/^[/\\]|:/.test(relative));
}

/** No link may take the panel's own page elsewhere: the web opens in a new tab, and the rest become events. */
export function wireLink(link: HTMLAnchorElement, notebookPath: string, words: ReturnType<typeof text>): void {
  const address = link.getAttribute("href") ?? "";
  if (/^(?:https?|mailto):/i.test(address)) {
    // A link in a formula is SVG's, whose properties cannot be set.
    link.setAttribute("target", "_blank");
    link.setAttribute("rel", "noopener noreferrer");
    if (link.classList.contains("note")) link.title = words.remote;
    return;
  }
  const relative = percentDecoded(address.replace(/[?#].*/s, ""));
  const [, cell] = /#cell-id=(.+)/.exec(address) ?? [];
  const cellId = cell && percentDecoded(cell);
  const path = besideNotebook(notebookPath, relative);
  if (address.startsWith("#")) onFollow(link, () => goToAnchor(link, percentDecoded(address.slice(1))));
  else if (namesFile(relative) && path) onFollow(link, () => announce(link, "nb-open", { path, cellId }));
  else {
    link.removeAttribute("href");
    if (relative) link.title = words.fileLink(relative);
  }
}

function onFollow(link: HTMLAnchorElement, follow: () => void): void {
  // The page reads its own settings from its address, so a link opened in a new tab must not supply any.
  link.setAttribute("href", "#");
  link.addEventListener("click", (event) => {
    event.preventDefault();
    follow();
  });
}

function goToAnchor(link: HTMLElement, slug: string): void {
  const root = link.getRootNode() as ShadowRoot;
  const target = root.getElementById(slug) ?? root.querySelector(`a[name="${CSS.escape(slug)}"]`);
  if (target) target.scrollIntoView({ block: "nearest" });
  else announce(link, "nb-anchor", { slug });
}

function announce(from: Element, type: string, detail: unknown): void {
  from.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
}
