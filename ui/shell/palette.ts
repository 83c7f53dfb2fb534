/// <reference lib="dom" />
import fuzzysort from "fuzzysort";
import { css, html, LitElement, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import type { Language } from "../kit/context.ts";
import { showDialog } from "../kit/dialog.ts";
import { icon } from "../kit/icon.ts";
import { isComposing } from "../kit/keys.ts";
import type { MenuAction } from "../kit/menu.ts";
import { controls } from "../kit/theme.ts";
import { paletteText } from "./text.ts";

const MOST_MATCHES = 60;
/** Below this, letters that are strewn over a long path would count as a match. */
const LEAST_SCORE = 0.25;

export interface PaletteItem extends MenuAction {
  /** What it acts on, or a file's folder. */
  readonly place: string;
  /** What the search goes by, if that is more than the label and the place. */
  readonly searched?: string;
}

export interface PaletteFiles {
  readonly items: readonly PaletteItem[];
  /** Why some or all files are missing. */
  readonly note?: string;
}

/** The chosen item runs once the focus is back where it was. Files are offered when something has been typed. */
export async function showPalette(
  from: Element & { readonly language: Language },
  commands: readonly PaletteItem[],
  files?: Promise<PaletteFiles>,
): Promise<void> {
  const palette = Object.assign(new Palette(), { language: from.language, commands });
  void palette.take(files);
  const chosen = await showDialog<PaletteItem>(
    from,
    { heading: paletteText(from.language).title, width: 560 },
    (finish) => {
      palette.choose = finish;
      return palette;
    },
  );
  await chosen?.run();
}

@customElement("nb-palette")
class Palette extends LitElement {
  static override styles = [
    controls,
    css`
      input {
        width: 100%;
        height: 34px;
      }
      [role="listbox"] {
        max-height: min(420px, 80vh - 150px);
        margin-top: 8px;
        overflow: auto;
      }
      [role="option"] {
        display: flex;
        align-items: center;
        gap: 8px;
        height: 30px;
        padding: 0 8px;
        border-radius: var(--nb-radius);
        white-space: nowrap;
        cursor: pointer;
      }
      [aria-selected="true"] {
        background: var(--nb-accent-soft);
      }
      .sign {
        flex: 0 0 16px;
      }
      .label,
      small {
        overflow: hidden;
        text-overflow: ellipsis;
        unicode-bidi: isolate;
      }
      .sign,
      small,
      p {
        color: var(--nb-muted);
      }
      small {
        flex: 1;
        font-size: 12px;
      }
      p {
        margin: 8px 8px 0;
      }
      p:empty {
        margin: 0;
      }
    `,
  ];

  language: Language = "en";
  commands: readonly PaletteItem[] = [];
  choose?: (item: PaletteItem) => void;

  @state()
  private accessor results: readonly PaletteItem[] | undefined;
  @state()
  private accessor position = 0;
  #query = "";
  #files?: PaletteFiles;
  #listed?: Promise<unknown>;

  async take(files?: Promise<PaletteFiles>): Promise<void> {
    this.#files = await (this.#listed = files) ?? { items: [] };
    const current = this.position > 0 ? this.#shown[this.position] : undefined;
    this.#search(this.#query);
    this.position = Math.max(0, this.#shown.indexOf(current!));
  }

  get #shown(): readonly PaletteItem[] {
    return this.results ?? this.commands;
  }

  #search(query: string): void {
    this.#query = query;
    this.position = 0;
    const key = ({ label, place, searched = `${label} ${place}` }: PaletteItem): string => searched;
    const items = [...this.commands, ...this.#files?.items ?? []];
    const matches = fuzzysort.go(query, items, { key, limit: MOST_MATCHES, threshold: LEAST_SCORE });
    // "delete" and Enter must take the cell, and not the whole file.
    const byDanger = (a: PaletteItem, b: PaletteItem): number => Number(a.danger ?? 0) - Number(b.danger ?? 0);
    this.results = query ? matches.map(({ obj }) => obj).sort(byDanger) : undefined;
  }

  async #onKey(event: KeyboardEvent): Promise<void> {
    const step = ({ ArrowDown: 1, ArrowUp: -1 } as const)[event.key];
    if (isComposing(event) || (!step && event.key !== "Enter")) return;
    event.preventDefault();
    if (step) return void (this.position = (this.position + step + this.#shown.length) % this.#shown.length || 0);
    // A name that is typed quickly must not run a command that it happens to resemble.
    if (this.#query && !this.#files) await this.#listed;
    if (this.#shown[this.position]) this.choose?.(this.#shown[this.position]);
  }

  override firstUpdated(): void {
    this.renderRoot.querySelector("input")!.focus();
  }

  override updated(): void {
    this.renderRoot.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest" });
  }

  override render(): unknown {
    const text = paletteText(this.language);
    const shown = this.#shown;
    const hint = this.#listed ? text.hint : text.hintCommands;
    const status = !this.#query
      ? undefined
      : this.#files
      ? this.#files.note ?? (shown.length === 0 && text.noMatch)
      : text.listing;
    return html`
      <input role="combobox" aria-expanded=${shown.length >
        0} aria-controls="items" aria-label=${hint} placeholder=${hint}
        aria-activedescendant=${shown.length > 0
          ? `item-${this.position}`
          : nothing} autocomplete="off" spellcheck="false"
        @input=${({ target }: Event) => this.#search((target as HTMLInputElement).value.trim())} @keydown=${this
          .#onKey}>
      <div id="items" role="listbox" aria-label=${text.title} ?hidden=${shown.length === 0}>
        ${shown.map((item, at) => this.#option(item, at))}
      </div>
      <p role="status">${status || nothing}</p>
    `;
  }

  #option(item: PaletteItem, at: number): unknown {
    return html`
      <div id="item-${at}" role="option" aria-selected=${at === this.position} @click=${() => this.choose?.(item)}
        @pointermove=${() => this.position = at}>
        <span class="sign">${item.icon ? icon(item.icon) : nothing}</span>
        <span class="label">${item.label}</span><small>${item.place}</small>
        ${item.shortcut ? html`<kbd>${item.shortcut}</kbd>` : nothing}
      </div>
    `;
  }
}
