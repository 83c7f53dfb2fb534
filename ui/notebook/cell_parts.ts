/// <reference lib="dom" />
/** The smaller pieces of a cell. */
import { html, nothing } from "lit";
import {
  ArrowDown,
  ArrowUp,
  CircleX,
  Clock,
  FileClock,
  GripVertical,
  LoaderCircle,
  Plus,
  Sparkles,
  Timer,
  Unplug,
} from "lucide";
import { clashView } from "../kit/clash.ts";
import { icon } from "../kit/icon.ts";
import { isComposing } from "../kit/keys.ts";
import { words as kitWords } from "../kit/words.ts";
import { answer, insert, resolveClash } from "./actions.ts";
import { commandButton, type Menu, menuButton } from "./controls.ts";
import { freshnessMark, missingNamesMark } from "./freshness.ts";
import { guestActions } from "./guest_actions.ts";
import { Cell, isAgent } from "./model/cell.ts";
import { plainText } from "./model/line_ends.ts";
import type { Session } from "./session.ts";

const MENU: Menu = [
  ["runAbove", "runBelow", "rewind", "pin"],
  ["insertAbove", "insertBelow", "cut", "copy", "paste"],
  ["split", "merge"],
  ["toCode", "toMarkdown", "toRaw"],
  ["foldSource", "foldOutputs", "clearOutputs"],
  ["remove"],
];

/** The current cell's. */
export function actionBar(session: Session, cell: Cell): unknown {
  const { text, readOnly } = session;
  return html`
    <div class="actions">
      ${readOnly ? nothing : html`<span class="grip" title=${text.dragToMove}>${icon(GripVertical)}</span>`}
      ${guestActions(session, cell, "cell")}
      ${(["pin", "moveUp", "moveDown", "remove"] as const).map((name) => commandButton(session, name))}
      ${menuButton(session, text.cellMenu, MENU)}
    </div>
  `;
}

/** Those between cells are for the pointer: the keyboard has A and B. */
export function addButtons(session: Session, index: () => number, isTabStop = true): unknown {
  if (session.readOnly) return nothing;
  const { text } = session;
  const button = (type: string, label: string, name: string) =>
    html`
      <button tabindex=${isTabStop ? 0 : -1} aria-label=${name}
        @click=${() => insert(session, index(), "edit", new Cell(type))}>${icon(Plus, 13)}${label}</button>
    `;
  return html`
    <div class="add">${button("code", text.code, text.addCode)}${button(
      "markdown",
      text.markdown,
      text.addMarkdown,
    )}</div>
  `;
}

function duration(seconds: number): string {
  if (seconds < 1) return `${Math.max(1, Math.round(seconds * 1000))} ms`;
  if (seconds < 60) return `${seconds.toFixed(1)} s`;
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes} min ${Math.floor(seconds % 60)} s`;
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

function runMark({ text, model, frame }: Session, { state, isBusy, run }: Cell): unknown {
  if (model.isCutOff && isBusy) {
    return html`<span class="run-state">${icon(Unplug, 12)}${kitWords(frame.context.language).noContact}</span>`;
  }
  if (state === "queued") return html`<span class="run-state">${icon(Clock, 12)}${text.queued}</span>`;
  if (state === "running") {
    const seconds = Math.floor((Date.now() - (run?.startedAt ?? Date.now())) / 1000);
    const elapsed = seconds < 1 ? "" : seconds < 60 ? `${seconds} s` : duration(seconds);
    return html`<span class="run-state running">${icon(LoaderCircle, 12)}${text.running} ${elapsed}</span>`;
  }
  if (run?.seconds === undefined) return undefined;
  return run.failed
    ? html`<span class="run-state failed">${icon(CircleX, 12)}${text.failedAfter(duration(run.seconds))}</span>`
    : html`<span class="run-state done">${icon(Timer, 12)}${duration(run.seconds)}</span>`;
}

/** How the cell's run went, and who other than the person has had a hand in it. */
export function marks(session: Session, cell: Cell): unknown {
  const { text, frame } = session;
  const editor = cell.draft ? undefined : cell.changed?.by;
  const runner = cell.state === "queued" ? undefined : cell.run?.by;
  const time = () => new Date(cell.changed!.at).toLocaleString(frame.context.language);
  const byAgent = (words: string, title?: string) =>
    html`<span class="by-agent" title=${title ?? nothing}>${icon(Sparkles, 12)}${words}</span>`;
  const isBlank = !/\S/.test(cell.text) && cell.executionCount === null && cell.state !== "running";
  const shown = [
    !isBlank && cell.type === "code" && runMark(session, cell),
    !isBlank && freshnessMark(session, cell),
    missingNamesMark(session, cell),
    ...session.problems?.marks(cell) ?? [],
    editor === "another program" && html`<span title=${time()}>${icon(FileClock, 12)}${text.changedOnDisk}</span>`,
    isAgent(editor) && byAgent(editor === runner ? text.editedAndRunBy(editor) : text.editedBy(editor), time()),
    isAgent(runner) && runner !== editor && byAgent(text.runBy(runner)),
  ].filter(Boolean);
  return shown.length > 0 ? html`<div class="marks">${shown}</div>` : nothing;
}

/** The person's text is in the editor above it, where they can go on typing. */
export function clash(session: Session, cell: Cell): unknown {
  const author = cell.changed?.by;
  return clashView(session.frame.context.language, {
    mine: plainText(cell.text),
    theirs: plainText(cell.source),
    author: isAgent(author) ? author : undefined,
    choose: (choice) => resolveClash(session, cell, choice),
  });
}

/** Points to an agent's work that is out of sight. */
export function agentPointer(session: Session, index: number, isAbove: boolean): unknown {
  const { cell, by } = session.model.unseen!;
  return html`
    <button class="agent-pointer" @click=${() => session.command(cell)}>
      ${icon(Sparkles, 13)}<span>${session.text.agentAt(by, index + 1)}</span>${icon(isAbove ? ArrowUp : ArrowDown, 13)}
    </button>
  `;
}

/** The field for the `input()` that is waiting. */
export function inputPrompt(session: Session): unknown {
  const { prompt, password } = session.model.kernel.prompt!;
  const send = (field: HTMLInputElement): void => {
    answer(session, field.value);
    field.value = "";
    // A loop may ask again at once, so in a cell the field keeps the focus for as long as it is there.
    if (field.closest("nb-cell")) field.focus();
    else session.frame.list?.focus({ preventScroll: true });
  };
  const onKey = (event: KeyboardEvent): void => {
    if (isComposing(event)) return;
    if (session.typeAhead.isPromptAnswered && session.typeAhead.take(event)) event.preventDefault();
    else if (event.key === "Enter") send(event.target as HTMLInputElement);
  };
  return html`
    <div class="input-prompt">
      <label>
        <span>${prompt || session.text.input}</span>
        <input type=${password ? "password" : "text"} autocomplete="off" spellcheck="false"
          ?disabled=${session.readOnly} @keydown=${onKey}>
      </label>
      <button class="primary" ?disabled=${session.readOnly}
        @click=${(event: Event) => send((event.target as Element).parentElement!.querySelector("input")!)}>
        ${session.text.send}
      </button>
    </div>
  `;
}
