/// <reference lib="dom" />
/** The export's renderers, set up for the panel. This module is loaded on first use. */
import DOMPurify from "dompurify";
import { ALLOWED_TAGS } from "../../server/common/html/allowlist.ts";
import { imageResolver } from "../../server/common/html/images.ts";
import { type CellContext, proseHtml, showBundle, type ShownBundle } from "../../server/common/html/markup.ts";
import { Maths } from "../../server/common/html/maths.ts";
import type { MimeBundle } from "../../server/common/notebook/format.ts";
import "../kit/common.ts";
import type { PanelContext } from "../kit/context.ts";
import { besideNotebook, wireLink } from "./links.ts";
import type { SurroundingCell, Surroundings } from "./surroundings.ts";
import { text } from "./text.ts";

/** Where some content stands. */
export interface Place {
  context: PanelContext;
  path: string;
  attachments?: Record<string, MimeBundle>;
  surroundings?: Surroundings;
}

export type Shown = ShownBundle & { element?: HTMLElement };

const PURIFY_OPTIONS = {
  ALLOWED_TAGS: Object.keys(ALLOWED_TAGS),
  ALLOWED_ATTR: [...new Set(Object.values(ALLOWED_TAGS).flat())],
  ALLOW_DATA_ATTR: false,
  ALLOW_ARIA_ATTR: false,
  // Ids inside a shadow root cannot shadow the document's properties, and headings may well be called "title".
  SANITIZE_DOM: false,
  RETURN_DOM_FRAGMENT: true as const,
};

const mathsByNotebook = new Map<string, Maths>();

export async function renderMarkdown(source: string, place: Place): Promise<HTMLElement> {
  return elementOf(await proseHtml(source, cellContext(place)), place);
}

export async function renderBundle(bundle: MimeBundle, place: Place): Promise<Shown> {
  const shown = await showBundle(bundle, cellContext(place));
  return shown.form === "html" ? { ...shown, element: elementOf(shown.text, place) } : shown;
}

function cellContext({ context, path, attachments = {}, surroundings }: Place): CellContext {
  const maths = mathsByNotebook.get(path) ?? new Maths();
  mathsByNotebook.set(path, maths);
  async function readAsset(relative: string): Promise<Uint8Array | undefined> {
    const image = besideNotebook(path, relative);
    return image ? new Uint8Array(await (await context.api.file(image)).arrayBuffer()) : undefined;
  }
  const { cells = [], index = 0 } = surroundings ?? {};
  const prose = { all: markdownIn(cells), above: markdownIn(cells.slice(0, index)) };
  return { maths, prose, scope: "cell", resolve: imageResolver({ attachments }, { readAsset }) };
}

function markdownIn(cells: readonly SurroundingCell[]): string[] {
  return cells.filter(({ type }) => type === "markdown").map(({ text }) => text);
}

/**
 * The shared sanitiser has a parser of its own, and a browser might read its result otherwise. So the same allow-list is
 * applied to the tree that this browser builds, and those very nodes are shown, never parsed again.
 */
function elementOf(sanitised: string, { context, path }: Place): HTMLElement {
  const element = document.createElement("div");
  element.className = "content";
  element.append(DOMPurify.sanitize(sanitised, PURIFY_OPTIONS) ?? "");
  const words = text(context.language);
  for (const link of element.querySelectorAll("a")) wireLink(link, path, words);
  for (const image of element.querySelectorAll("img")) image.alt ||= "";
  return element;
}
