/// <reference lib="dom" />
import { css, html } from "lit";
import { TriangleAlert } from "lucide";
import type { Language } from "./context.ts";
import { icon } from "./icon.ts";
import { defineText } from "./text.ts";
import type { Choice } from "./text_merge.ts";

const text = defineText({
  clash: [
    (who: string) => `While you typed, ${who} changed the same lines. Their text:`,
    (who: string) => `在你输入时，${who}修改了相同的行。对方的内容：`,
  ],
  someoneElse: ["someone else", "其他人"],
  theirText: ["Their text", "对方的内容"],
  mine: ["Keep mine", "保留我的"],
  theirs: ["Take theirs", "采用对方的"],
  both: ["Keep both", "两者都保留"],
});

export interface Clash {
  readonly mine: string;
  readonly theirs: string;
  /** Who made the other change, if that is known. */
  readonly author?: string;
  /** The view is about to go, so this also gives the focus to the editor. */
  choose(choice: Choice): void;
}

/** Stands beside the editor, which holds the person's text and in which they can go on typing. */
export function clashView(language: Language, { mine, theirs, author, choose }: Clash): unknown {
  const words = text(language);
  const shared = new Set(mine.split("\n"));
  const lines = theirs.split("\n")
    .map((line) => html`<div class=${shared.has(line) ? "" : "differs"}>${line || html`<br>`}</div>`);
  // A click leaves the focus in the editor, and so the caret where it is.
  const button = (choice: Choice): unknown =>
    html`<button @mousedown=${(event: Event) => event.preventDefault()} @click=${() => choose(choice)}>${
      words[choice]
    }</button>`;
  return html`
    <div class="clash">
      <p role="alert">${icon(TriangleAlert, 14)} ${words.clash(author ?? words.someoneElse)}</p>
      <div class="their-text" tabindex="0" role="group" aria-label=${words.theirText}>${lines}</div>
      <div class="clash-choices">${button("mine")}${button("theirs")}${button("both")}</div>
    </div>
  `;
}

export const clashStyles = css`
  .clash {
    margin-top: 6px;
    padding: 8px 10px 10px;
    border: 1px solid var(--nb-warning);
    border-radius: var(--nb-radius);
    background: var(--nb-warning-soft);
  }
  .clash p {
    margin: 0;
  }
  .clash p .icon {
    color: var(--nb-warning);
  }
  .their-text {
    max-height: min(280px, 25vh);
    margin: 6px 0 8px;
    padding: 6px 0;
    overflow: auto;
    border: 1px solid var(--nb-border);
    border-radius: var(--nb-radius);
    background: var(--nb-bg);
    font: 13px/20px var(--nb-mono);
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  .their-text div {
    padding: 0 10px;
  }
  .their-text .differs {
    background: var(--nb-agent-soft);
  }
  .clash-choices {
    display: flex;
    flex-wrap: wrap;
    gap: 6px;
  }
`;
