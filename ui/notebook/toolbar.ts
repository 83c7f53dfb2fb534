/// <reference lib="dom" />
import { html, nothing } from "lit";
import { Check, ChevronDown, CloudOff, FilePen, Link2, LoaderCircle, Lock, TriangleAlert, Users } from "lucide";
import { icon } from "../kit/icon.ts";
import { words as kitWords } from "../kit/words.ts";
import { commandButton, keepFocus, type Menu, menuButton, showMenu } from "./controls.ts";
import "./stale_button.ts";
import type { Session } from "./session.ts";

const TYPES: Menu = [["toCode", "toMarkdown", "toRaw"]];
const KERNEL: Menu = [["interrupt", "restart", "restartAndRun", "stop"], ["checkpoints"], ["pickKernel"]];
const MORE: Menu = [
  ["runAll", "runStale", "runAbove", "runBelow", "clearAllOutputs"],
  ["undo", "redo"],
  ["find", "outline", "variables", "verify", "history", "compare", "lineNumbers"],
  ["help"],
];
const SAVING_ICONS = { saved: Check, saving: LoaderCircle, unsaved: CloudOff, conflict: TriangleAlert };
const KEPT_ELSEWHERE = {
  disk: undefined,
  shared: { sign: Users, label: "inSharedDocument", why: "inSharedDocumentWhy" },
  unsaved: { sign: FilePen, label: "unsavedInEditor", why: "unsavedInEditorWhy" },
} as const;

function saveState(session: Session): unknown {
  const { text, writer: { saving }, model, readOnly } = session;
  if (!model.isLoaded) return nothing;
  // Where a change is kept matters only once the host has it.
  const elsewhere = saving === "saved" && KEPT_ELSEWHERE[model.persistence ?? "disk"];
  const [sign, label, title = label] = readOnly
    ? [Lock, text.readOnly]
    : elsewhere
    ? [elsewhere.sign, text[elsewhere.label], text[elsewhere.why]]
    : [SAVING_ICONS[saving], text[saving]];
  const content = html`${icon(sign, 14)}<span class="label">${label}</span>`;
  if (saving !== "conflict") {
    return html`<span class="save-state ${saving} ${elsewhere ? "elsewhere" : ""}" title=${title}>${content}</span>`;
  }
  const goToClash = () => session.command(model.cells.find((cell) => cell.clashes));
  return html`<button class="quiet save-state conflict" title=${label} @click=${goToClash}>${content}</button>`;
}

function kernelButton(session: Session): unknown {
  const { text, model: { kernel: { state, description, sharedWith } } } = session;
  const isUnknown = session.model.isCutOff && state !== "none";
  const stateName = isUnknown ? kitWords(session.frame.context.language).noContact : text[state];
  const shared = (words: string) =>
    html`<span class="shared" title=${words}>${icon(Link2, 13)}<span class="label">${words}</span></span>`;
  return html`
    <button class="quiet kernel" data-state=${isUnknown ? "unknown" : state} aria-haspopup="menu"
      title=${description ?? stateName} ?disabled=${session.readOnly ||
        !session.model.isLoaded} @mousedown=${keepFocus}
      @click=${(event: Event) => showMenu(session, event, KERNEL)}>
      <span class="dot"></span><span class="visually-hidden">${text.kernelIs}</span>
      ${description ? html`<span class="name">${description.split(/ \(| at | on http|, /)[0]}</span>` : nothing}
      <span class="state">${stateName}</span>
      ${sharedWith ? shared(text.sharedWith(sharedWith)) : nothing}
    </button>
  `;
}

function editingTools(session: Session): unknown {
  const { text, current } = session;
  const button = commandButton.bind(null, session);
  return html`
    ${button("runAndAdvance", "accent")}${button("runAll", "medium")}${button("interrupt")}${button(
      "restart",
      "medium",
    )}
    <span class="divider"></span>
    ${button("insertBelow")}
    <button class="quiet medium cell-type" aria-haspopup="menu" title=${text.cellType} ?disabled=${!current}
      @mousedown=${keepFocus} @click=${(event: Event) => showMenu(session, event, TYPES)}>
      ${current?.type === "markdown" ? text.markdown : current?.type === "raw" ? text.raw : text.code}
      ${icon(ChevronDown, 13)}
    </button>
    <span class="divider wide"></span>
    ${button("undo", "wide")}${button("redo", "wide")}
    <nb-stale-button .session=${session}></nb-stale-button>
  `;
}

export function toolbar(session: Session): unknown {
  const { text, frame: { side } } = session;
  const button = commandButton.bind(null, session);
  return html`
    <div class="toolbar" role="group" aria-label=${text.toolbar}>
      ${session.readOnly ? nothing : editingTools(session)}
      <span class="spacer"></span>
      ${saveState(session)}${kernelButton(session)}
      <span class="divider medium"></span>
      ${button("find", "medium")}${button("outline", "", side === "outline")}
      ${button("variables", "medium", side === "variables")}${button("verify", "wide", side === "verify")}
      ${button("history", "medium", side === "history")}
      ${menuButton(session, text.more, MORE)}
    </div>
  `;
}
