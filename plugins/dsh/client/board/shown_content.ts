/// <reference lib="dom" />
/** What a reader sees of the chat: it goes into shadow roots, leaves out controls, and takes a formula as its TeX. */

/** A piece of text, or a formula, which is taken whole or not at all. */
export interface Leaf {
  readonly node: Node;
  readonly text: string;
}

/** DSH's clocks and the labels of its code blocks and injected context, and the hints and folds of our own elements. */
const CONTROLS = `style, script, svg, select, textarea, [hidden], [class*="_timeStart"], [class*="_timeEnd"],
  [class*="_visuallyHidden"], .md-code-block [class*="infostring"], [data-chat-flow-kind=context] [aria-expanded],
  .bar:has(> button), summary.muted`;
/** DSH makes a button of a file's name in a sentence, and a card makes one of each note. */
const BUTTON_WITH_CONTENT = ":is(p, li, td, th, code) button, button.note";

function isShown(node: Node): boolean {
  if (!(node instanceof Element)) return node instanceof Text;
  if (node.matches(CONTROLS) || (node.matches("button") && !node.matches(BUTTON_WITH_CONTENT))) return false;
  return getComputedStyle(node).display !== "none";
}

export function shownChildren(parent: Element): Node[] {
  if (parent.matches("details:not([open])")) return [...parent.querySelectorAll(":scope > summary")].filter(isShown);
  const children = parent instanceof HTMLSlotElement
    ? parent.assignedNodes({ flatten: true })
    : [...(parent.shadowRoot ?? parent).childNodes];
  return children.filter(isShown);
}

/** With its dollar signs. What is drawn of a formula holds its symbols twice, and not in their order. */
export function formulaOf(element: Element): string | undefined {
  const tex = element.matches(".katex, math") ? element.querySelector("annotation")?.textContent : undefined;
  const fence = tex && element.matches('.katex-display *, [display="block"], :has([display="block"])') ? "$$" : "$";
  return tex ? fence + tex.trim() + fence : undefined;
}

export function* leavesOf(node: Node): Generator<Leaf> {
  const text = node instanceof Element ? formulaOf(node) : node.textContent!;
  if (text !== undefined) yield { node, text };
  else for (const child of shownChildren(node as Element)) yield* leavesOf(child);
}

/** Of a formula, always the whole. */
export function rangeIn({ node, text }: Leaf, from = 0, to = text.length): Range {
  const range = new Range();
  range.selectNode(node);
  if (node instanceof Text) {
    range.setStart(node, from);
    range.setEnd(node, to);
  }
  return range;
}

export function shadowRootsIn(parent: ParentNode): ShadowRoot[] {
  return [...parent.querySelectorAll("*")].flatMap(({ shadowRoot }) =>
    shadowRoot ? [shadowRoot, ...shadowRootsIn(shadowRoot)] : []
  );
}

/** The node's element and those around it, through shadow roots. */
export function ancestorsOf(node: Node | null): Element[] {
  if (!node) return [];
  const around = ancestorsOf(node instanceof ShadowRoot ? node.host : node.parentNode);
  return node instanceof Element ? [node, ...around] : around;
}

/** Later versions of DSH fold a turn's steps away, and unfold them as for the browser's own search. */
export function unfoldAround(node: Node): void {
  for (const element of ancestorsOf(node)) {
    if (element.getAttribute("hidden") === "until-found") element.dispatchEvent(new Event("beforematch"));
  }
}
