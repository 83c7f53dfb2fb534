/// <reference lib="dom" />
import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { CaseSensitive, ChevronDown, ChevronUp, type IconNode, Regex, WholeWord, X } from "lucide";
import { iconButton } from "../kit/icon.ts";
import { isComposing } from "../kit/keys.ts";
import { toast } from "../kit/toast.ts";
import { change } from "./actions.ts";
import { plainText } from "./model/line_ends.ts";
import { type Match, MOST_IN_CELL, type Query, Search } from "./model/search.ts";
import { SessionElement } from "./session_element.ts";

/** Find and replace in the sources of all cells. It is shown while the session has a search. */
export class FindBar extends SessionElement {
  #query: Query = { text: "", matchCase: false, wholeWord: false, regex: false };
  #replacement = "";

  /** Starts from the text that is selected in the current cell, if any is. */
  open(): void {
    const { session } = this;
    const state = session.current && session.frame.list?.viewOf(session.current)?.editor?.view.state;
    const selected = state?.sliceDoc(state.selection.main.from, state.selection.main.to);
    if (selected && !selected.includes("\n")) this.#query = { ...this.#query, text: selected };
    session.search = new Search(this.#query);
    session.model.notify();
    this.drawNow();
    const field = this.querySelector("input")!;
    field.focus();
    field.select();
  }

  get #matches(): Match[] {
    const { search, model } = this.session;
    return model.cells.flatMap((cell) => search?.matchesIn(cell) ?? []);
  }

  #position(matches: readonly Match[]): number {
    const { match } = this.session;
    return matches.findIndex(({ cell, from }) => cell === match?.cell && from === match.from);
  }

  #ask(part: Partial<Query>): void {
    this.#query = { ...this.#query, ...part };
    this.session.search = new Search(this.#query);
    this.#goOnFrom(0);
  }

  /** Goes to the first match from an offset in the current cell. */
  #goOnFrom(offset: number): void {
    const { model, index, current } = this.session;
    const later = new Set(model.cells.slice(index + 1));
    const matches = this.#matches;
    this.#go(matches.find(({ cell, from }) => later.has(cell) || (cell === current && from >= offset)) ?? matches[0]);
  }

  #step(step: 1 | -1): void {
    const matches = this.#matches;
    const at = this.#position(matches);
    if (at < 0) this.#goOnFrom(0);
    else this.#go(matches.at((at + step) % matches.length));
  }

  #go(match?: Match): void {
    const { session } = this;
    session.match = match;
    if (!match) return session.model.notify();
    session.open(match.cell);
    session.frame.list?.show(match.cell)?.editor?.scrollTo(match.from);
  }

  #replace(): void {
    const { session } = this;
    const matches = this.#matches;
    const match = matches[this.#position(matches)];
    if (!match) return this.#goOnFrom(0);
    const { cell, from, to } = match;
    const rest = plainText(cell.text).length - to;
    const text = session.search!.replaced(cell, this.#replacement, from);
    if (!change(session, { rewrite: new Map([[cell, text]]) })) return;
    session.select(cell);
    this.#goOnFrom(plainText(text).length - rest);
  }

  #replaceAll(): void {
    const { session } = this;
    const cells = [...new Set(this.#matches.map(({ cell }) => cell))];
    const rewrite = new Map(cells.map((cell) => [cell, session.search!.replaced(cell, this.#replacement)]));
    const count = cells.reduce((sum, cell) => sum + session.search!.countIn(cell), 0);
    if (count > 0 && change(session, { rewrite })) toast(this, session.text.replaced(count));
  }

  #close(): void {
    const { session } = this;
    const { match } = session;
    session.search = session.match = undefined;
    if (match && match.cell === session.current) session.edit(match.cell, match.from);
    else session.command();
  }

  #onKey(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    const { name } = event.target as HTMLInputElement;
    if (event.key === "Escape") this.#close();
    else if (event.key === "Enter" && name === "find") this.#step(event.shiftKey ? -1 : 1);
    else if (event.key === "Enter" && name === "replace") this.#replace();
    else return;
    event.preventDefault();
  }

  override render(): unknown {
    const { text, search, readOnly, model } = this.session;
    if (!search) return nothing;
    const matches = this.#matches;
    const more = model.cells.some((cell) => search.matchesIn(cell).length === MOST_IN_CELL) ? "+" : "";
    const count = matches.length > 0
      ? `${this.#position(matches) + 1 || "–"} / ${matches.length}${more}`
      : text.noMatches;
    const valueOf = (event: Event): string => (event.target as HTMLInputElement).value;
    const option = (name: Exclude<keyof Query, "text">, sign: IconNode): unknown =>
      iconButton(text[name], sign, () => this.#ask({ [name]: !this.#query[name] }), { pressed: this.#query[name] });
    return html`
      <div class="find" role="search" aria-label=${text.find} @keydown=${this.#onKey}>
        <div class="row">
          <input name="find" autocomplete="off" spellcheck="false" aria-label=${text.findWhat}
            placeholder=${text.findWhat} aria-invalid=${!search.isValid} .value=${live(this.#query.text)}
            @input=${(event: Event) => this.#ask({ text: valueOf(event) })}>
          ${option("matchCase", CaseSensitive)}${option("wholeWord", WholeWord)}${option("regex", Regex)}
          <span class="tally" role="status">${!search.isValid ? text.badPattern : this.#query.text && count}</span>
          ${iconButton(text.previousMatch, ChevronUp, () => this.#step(-1))}
          ${iconButton(text.nextMatch, ChevronDown, () => this.#step(1))}
        </div>
        <div class="row" ?hidden=${readOnly}>
          <input name="replace" autocomplete="off" spellcheck="false" aria-label=${text.replaceWith}
            placeholder=${text.replaceWith} .value=${live(this.#replacement)}
            @input=${(event: Event) => this.#replacement = valueOf(event)}>
          <button @click=${this.#replace}>${text.replace}</button>
          <button @click=${this.#replaceAll}>${text.replaceAll}</button>
        </div>
        <span class="close">${iconButton(text.close, X, () => this.#close())}</span>
      </div>
    `;
  }
}

customElements.define("nb-find-bar", FindBar);
