/** An entry of a history, as `historyStyles` lays it out. */
import { html } from "lit";
import { HardDrive, Sparkles, User } from "lucide";
import "../common.ts";
import type { Language } from "../context.ts";
import { icon } from "../icon.ts";
import { timeAgo } from "../time.ts";
import { historyText } from "./text.ts";

export interface EntryFacts {
  readonly entry: number;
  readonly time: string;
  readonly who: string;
  readonly undoneBy?: number;
}

export interface EntryLook {
  readonly summary: string;
  /** The first few things that it changed, and how many more there are. */
  readonly parts: readonly string[];
  readonly more: number;
  /** What shows under it, if it is unfolded. */
  readonly detail?: unknown;
  toggle(): unknown;
}

export function entryItem(language: Language, { entry, time, who, undoneBy }: EntryFacts, look: EntryLook): unknown {
  const text = historyText(language);
  const author = who === "person"
    ? { kind: "person", name: text.you, picture: User }
    : who === "another program"
    ? { kind: "outside", name: text.anotherProgram, picture: HardDrive }
    : { kind: "agent", name: who, picture: Sparkles };
  const summary = [`#${entry}`, undoneBy && text.undone, ...look.parts, look.more > 0 && text.moreCells(look.more)];
  return html`
    <li class="${author.kind} ${undoneBy ? "undone" : ""}">
      <button class="entry" aria-expanded=${look.detail !== undefined} @click=${look.toggle}>
        <span class="avatar">${icon(author.picture, 14)}</span>
        <span><b>${author.name}</b> <span class="summary">${look.summary}</span></span>
        <time datetime=${time} title=${new Date(time).toLocaleString(language)}>${timeAgo(time, language)}</time>
        <span class="summary">${summary.filter(Boolean).join(" · ")}</span>
      </button>
      ${look.detail}
    </li>
  `;
}
