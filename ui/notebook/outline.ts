/// <reference lib="dom" />
import { html } from "lit";
import { guard } from "lit/directives/guard.js";
import { scrollWithin } from "../kit/scroll.ts";
import { headingsOf } from "../outputs/headings.ts";
import type { Cell } from "./model/cell.ts";
import type { Session } from "./session.ts";
import { SessionElement } from "./session_element.ts";

type Heading = ReturnType<typeof headingsOf>[number] & { readonly cell: Cell };

const ANCHOR = /\s(?:id|name)\s*=\s*(["']?)(?<name>[^"'<>\n]+?)\1(?=[\s/>])|\\label\{(?<label>[^{}]*)\}/g;

const known = new WeakMap<Cell, { source: string; headings: Heading[] }>();

function headingsIn(cell: Cell): Heading[] {
  if (cell.type !== "markdown") return [];
  if (known.get(cell)?.source !== cell.text) {
    known.set(cell, { source: cell.text, headings: headingsOf(cell.text).map((heading) => ({ ...heading, cell })) });
  }
  return known.get(cell)!.headings;
}

function goTo(session: Session, heading: Heading): void {
  const { cell } = heading;
  session.command(cell, undefined, "top");
  const nth = headingsIn(cell).indexOf(heading);
  const markdown = session.frame.list?.show(cell, "top")?.querySelector("nb-markdown");
  if (nth === 0) return;
  requestAnimationFrame(() => {
    const element = markdown?.shadowRoot?.querySelectorAll("h1, h2, h3, h4, h5, h6")[nth];
    const { list } = session.frame;
    if (element && list) list.scrollTop += element.getBoundingClientRect().top - list.getBoundingClientRect().top - 12;
  });
}

/** Follows a link to `#slug`: a heading, or else the cell with that anchor or that equation's label. */
export function goToHeading(session: Session, slug: string): void {
  const heading = session.model.cells.flatMap(headingsIn).find((one) => one.slug.toLowerCase() === slug.toLowerCase());
  if (heading) return goTo(session, heading);
  const namesIn = ({ text }: Cell): string[] =>
    [...text.matchAll(ANCHOR)].map(({ groups }) => groups!.name ?? `mjx-eqn:${groups!.label.replace(/\s/g, "_")}`);
  const cell = session.model.cells.find((cell) => cell.type === "markdown" && namesIn(cell).includes(slug));
  if (!cell) return;
  session.command(cell, undefined, "top");
}

export class Outline extends SessionElement {
  #chosen?: Heading;
  #index = 0;
  #shown?: Element | null;
  #listening?: AbortController;

  override connectedCallback(): void {
    super.connectedCallback();
    const { signal } = this.#listening = new AbortController();
    // Scrolling does not bubble, and the list may come later than the outline.
    const onScroll = () => this.#index === this.#readersPlace() || this.requestUpdate();
    this.closest(".main")!.addEventListener("scroll", () => requestAnimationFrame(onScroll), { capture: true, signal });
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#listening?.abort();
  }

  /** The selected cell for as long as it is in view, and after that the first that is. */
  #readersPlace(): number {
    const { index, frame: { list } } = this.session;
    const [first, last] = list?.inView ?? [index, index];
    return index >= first && index <= last ? index : first;
  }

  override updated(): void {
    const entry = this.querySelector("[aria-current=true]");
    if (entry && entry !== this.#shown) scrollWithin(this, entry);
    this.#shown = entry;
  }

  override render(): unknown {
    const { model: { cells }, text } = this.session;
    const index = this.#index = this.#readersPlace();
    const headings = cells.flatMap(headingsIn);
    if (headings.length === 0) return html`<p class="placeholder">${text.noHeadings}</p>`;
    const section = cells.findLast((cell, at) => at <= index && headingsIn(cell).length > 0);
    const current = section &&
      (this.#chosen?.cell === section ? this.#chosen : headingsIn(section).at(section === cells[index] ? 0 : -1));
    const top = headings.reduce((least, { level }) => Math.min(least, level), 6);
    const entry = (heading: Heading): unknown =>
      html`
        <button class="quiet" style="--depth: ${heading.level - top}" aria-current=${heading === current}
          title=${heading.text} @click=${() => this.#choose(heading)}><span>${heading.text || "…"}</span></button>
      `;
    return html`
      <nav aria-label=${text.outline}>
        ${headings.map((heading) => guard([heading, heading === current, top], () => entry(heading)))}
      </nav>
    `;
  }

  #choose(heading: Heading): void {
    this.#chosen = heading;
    this.session.frame.giveWay();
    goTo(this.session, heading);
  }
}

customElements.define("nb-outline", Outline);
