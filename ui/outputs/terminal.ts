/// <reference lib="dom" />
import { css, html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { customElement, property, query } from "lit/decorators.js";
import { ifDefined } from "lit/directives/if-defined.js";
import { ArrowDownToLine, ArrowUpToLine, Copy, Download } from "lucide";
import { terminalHtml } from "../../server/common/html/text.ts";
import { applyRedraws, terminalText } from "../../server/common/outputs/terminal_text.ts";
import { download } from "../kit/download.ts";
import { iconButton } from "../kit/icon.ts";
import { showError, toast } from "../kit/toast.ts";
import { ContentElement } from "./content_element.ts";
import { contentStyles } from "./styles.ts";
import { splitBlocks, type TextBlock } from "./text_blocks.ts";

const LINE_HEIGHT = 19;
const GUESSED_COLUMNS = 100;
/** Browsers cannot scroll past some 17 million pixels. */
const MOST_HEIGHT = 8_000_000;
const SCROLL_KEYS = /^(?:Arrow|Page|Home$|End$| $)/;

/**
 * Terminal text with its colours. Text of more than one block gets a scroller of its own, in which only the blocks near
 * the view hold their text and the others stand empty at about their height.
 */
@customElement("nb-terminal")
export class Terminal extends ContentElement {
  static override styles = [
    contentStyles,
    css`
      .lines {
        font: 12.5px/${LINE_HEIGHT}px var(--nb-mono);
        white-space: pre-wrap;
        overflow-wrap: anywhere;
      }
      .long {
        height: ${24 * LINE_HEIGHT}px;
        padding: 4px 8px;
        overflow-y: auto;
        contain: strict;
        border: 1px solid var(--nb-border);
        border-radius: var(--nb-radius);
      }
      .long > :empty {
        height: calc(var(--height) * var(--scale));
        overflow-anchor: none;
      }
      .unbroken {
        line-break: anywhere;
      }
      .bar {
        column-gap: 0;
      }
      .bar span {
        flex: 1;
      }
    `,
  ];

  @property({ attribute: false })
  accessor text = "";

  @query(".lines")
  accessor #lines!: HTMLElement;

  #shown = "";
  #blocks: TextBlock[] = [];
  #blockOf = new WeakMap<Element, TextBlock>();
  #nearView?: IntersectionObserver;
  /** Whether growth keeps the end in view. It does until the person scrolls away from the end. */
  #isFollowing = true;
  #lastScrollTop = 0;

  get #isLong(): boolean {
    return this.#blocks.length > 1;
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (!changed.has("text")) return;
    const shown = applyRedraws(this.text);
    this.#blocks = splitBlocks(shown, this.#shown, this.#blocks);
    this.#shown = shown;
  }

  protected override render(): TemplateResult {
    const ifLong = (value: string): unknown => ifDefined(this.#isLong ? value : undefined);
    return html`
      <div
        class="lines ${this.#isLong ? "long" : ""}"
        role=${ifLong("group")}
        tabindex=${ifLong("0")}
        aria-label=${ifLong(this.words.longText)}
        @scroll=${this.#onScroll}
        @keydown=${this.#onKey}
      ></div>
      ${this.#isLong ? this.#renderBar() : nothing}
    `;
  }

  #renderBar(): TemplateResult {
    const { words } = this;
    const lines = this.#blocks.reduce((sum, { lineEnds }) => sum + lineEnds, this.#shown.endsWith("\n") ? 0 : 1);
    return html`
      <div class="bar">
        <span>${lines > this.#blocks.length ? words.lines(lines) : words.characters(this.#shown.length)}</span>
        ${iconButton(words.toStart, ArrowUpToLine, () => this.#lines.scrollTop = 0)}
        ${iconButton(words.toEnd, ArrowDownToLine, () => this.#showEnd())}
        ${iconButton(words.copy, Copy, () => this.#copy())}
        ${iconButton(words.download, Download, () => this.#download())}
      </div>
    `;
  }

  protected override updated(changed: PropertyValues<this>): void {
    if (!changed.has("text")) return;
    const elements = [...this.#lines.children] as HTMLElement[];
    const added = document.createDocumentFragment();
    for (const stale of elements.splice(this.#blocks.length)) {
      this.#nearView?.unobserve(stale);
      stale.remove();
    }
    for (const [index, block] of this.#blocks.entries()) {
      const element = elements[index] ?? added.appendChild(document.createElement("div"));
      if (this.#blockOf.get(element) === block) continue;
      this.#blockOf.set(element, block);
      if (index === 0 || element.hasChildNodes()) this.#fill(element);
      else element.style.setProperty("--height", `${guessHeight(block)}px`);
      if (this.#isLong) this.#observeAfresh(element);
    }
    this.#lines.append(added);
    if (!this.#isLong) return;
    const height = this.#blocks.reduce((sum, block) => sum + guessHeight(block), 0);
    this.#lines.style.setProperty("--scale", String(1 / Math.ceil(height / MOST_HEIGHT)));
    const hasGrown = changed.get("text") !== undefined;
    if (hasGrown && this.#isFollowing) this.#showEnd();
  }

  /** Only changes are reported, so a block that is filled and passed by within one frame would never be emptied. */
  #observeAfresh(element: Element): void {
    this.#observer().unobserve(element);
    this.#observer().observe(element);
  }

  #observer(): IntersectionObserver {
    return this.#nearView ??= new IntersectionObserver((entries) => {
      const wasAtEnd = this.#isAtEnd();
      for (const { target, isIntersecting, boundingClientRect: { height } } of entries) {
        const element = target as HTMLElement;
        if (isIntersecting && !element.hasChildNodes()) this.#fill(element);
        else if (!isIntersecting && element.hasChildNodes() && height > 0) {
          element.style.setProperty("--height", `${height}px`);
          element.replaceChildren();
        }
      }
      if (wasAtEnd) this.#showEnd();
    }, { root: this.#lines, rootMargin: "200% 0px" });
  }

  #fill(element: Element): void {
    const { start, end, colours, lineEnds } = this.#blockOf.get(element)!;
    // Looking for the ends of words in a line this long is slow, and the line is data anyway.
    element.classList.toggle("unbroken", lineEnds === 0 && this.#isLong);
    element.innerHTML = terminalHtml(colours + this.#shown.slice(start, end));
  }

  #isAtEnd(): boolean {
    const { scrollTop, scrollHeight, clientHeight } = this.#lines;
    return scrollTop > 0 && scrollHeight - scrollTop - clientHeight < LINE_HEIGHT;
  }

  #showEnd(): void {
    const last = this.#lines.lastElementChild;
    for (const element of [last, last?.previousElementSibling]) {
      if (!element || element.hasChildNodes()) continue;
      this.#fill(element);
      this.#observeAfresh(element);
    }
    this.#lines.scrollTop = this.#lines.scrollHeight;
    this.#lastScrollTop = this.#lines.scrollTop;
    this.#isFollowing = true;
  }

  #onScroll(): void {
    if (this.#lines.scrollTop !== this.#lastScrollTop) this.#isFollowing = this.#isAtEnd();
    this.#lastScrollTop = this.#lines.scrollTop;
  }

  /** The notebook would take these keys to move between cells. */
  #onKey(event: KeyboardEvent): void {
    if (SCROLL_KEYS.test(event.key)) event.stopPropagation();
    if (event.key !== "End" && event.key !== "Home") return;
    event.preventDefault();
    if (event.key === "End") this.#showEnd();
    else this.#lines.scrollTop = 0;
  }

  async #copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(terminalText(this.text));
      toast(this, this.words.copied);
    } catch (error) {
      showError(this, error);
    }
  }

  #download(): void {
    download(new Blob([terminalText(this.text)], { type: "text/plain" }), "output.txt");
  }
}

function guessHeight({ start, end, lineEnds }: TextBlock): number {
  return Math.max(lineEnds, Math.ceil((end - start) / GUESSED_COLUMNS)) * LINE_HEIGHT;
}
