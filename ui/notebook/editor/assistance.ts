/// <reference lib="dom" />
/** Completion and help from the kernel, on Tab and Shift-Tab. */
import {
  acceptCompletion,
  autocompletion,
  completeAnyWord,
  type CompletionContext,
  type CompletionResult,
  startCompletion,
} from "@codemirror/autocomplete";
import { type Extension, Prec, StateEffect, StateField } from "@codemirror/state";
import { EditorView, keymap, showTooltip, type Tooltip } from "@codemirror/view";
import stripAnsi from "strip-ansi";
import "../../kit/common.ts";
import { toast } from "../../kit/toast.ts";
import type { Session } from "../session.ts";

const HELP_ROW_PX = 18;
const HELP_STEPS = { ArrowUp: -2, ArrowDown: 2, PageUp: -14, PageDown: 14 };

const setHelp = StateEffect.define<Tooltip | null>();

const help = StateField.define<Tooltip | null>({
  create: () => null,
  update(shown, { effects, docChanged, selection }) {
    for (const effect of effects) if (effect.is(setHelp)) return effect.value;
    return docChanged || selection ? null : shown;
  },
  provide: (field) => showTooltip.from(field),
});

function closeHelp(view: EditorView): boolean {
  if (!view.state.field(help)) return false;
  view.dispatch({ effects: setHelp.of(null) });
  return true;
}

/** The focus stays in the code, so that typing can go on. */
function scrollHelp(rows: number): (view: EditorView) => boolean {
  return (view) => {
    const box = view.dom.querySelector(".cm-help");
    const canScroll = box !== null && box.scrollHeight > box.clientHeight;
    if (canScroll) box.scrollTop += rows * HELP_ROW_PX;
    return canScroll;
  };
}

/** With a selection, or in the indentation, Tab and Shift-Tab indent. */
function followsCode({ state }: EditorView): boolean {
  const { empty, head } = state.selection.main;
  return empty && state.sliceDoc(state.doc.lineAt(head).from, head).trim() !== "";
}

async function complete(session: Session, context: CompletionContext): Promise<CompletionResult | null> {
  const { model, frame, text } = session;
  const input = { path: model.path, code: context.state.doc.toString(), cursor: context.pos };
  const reply = await model.api.call("complete_code", input).catch(() => undefined);
  if (model.kernel.state === "none") toast(frame, text.completionNeedsKernel);
  if (!reply?.matches.length) return await completeAnyWord(context);
  const typed = context.state.sliceDoc(reply.start, reply.end);
  // What the kernel offers need not look like what it replaces, as with "α" for "\alpha".
  const isContinued = reply.matches.some(({ text }) => text.toLowerCase().includes(typed.toLowerCase()));
  return {
    filter: isContinued,
    from: reply.start,
    to: reply.end,
    options: reply.matches.map(({ text, type }) => ({
      label: text,
      detail: type?.startsWith("<") ? undefined : type,
      boost: text.replace(/^\./, "").startsWith("_") ? -50 : 0,
    })),
    validFor: isContinued ? /^\.?\w*$/ : undefined,
  };
}

async function inspect(session: Session, view: EditorView): Promise<void> {
  const { api, path } = session.model;
  const { doc, selection: { main: { head } } } = view.state;
  const { text } = await api.call("inspect_code", { path, code: doc.toString(), cursor: head });
  if (view.state.doc !== doc || !view.hasFocus) return;
  const dom = Object.assign(document.createElement("div"), { className: "cm-help", role: "status" });
  dom.textContent = text ? stripAnsi(text) : session.text.noHelp;
  view.dispatch({ effects: setHelp.of({ pos: head, create: () => ({ dom }) }) });
}

export function assistance(session: Session): Extension {
  return [
    help,
    autocompletion({
      activateOnTyping: false,
      icons: false,
      interactionDelay: 0,
      override: [(context) => complete(session, context)],
    }),
    EditorView.domEventObservers({
      blur: (event, view) => void (view.dom.contains(event.relatedTarget as Node) || closeHelp(view)),
    }),
    Prec.high(keymap.of([
      { key: "Escape", run: closeHelp },
      ...Object.entries(HELP_STEPS).map(([key, rows]) => ({ key, run: scrollHelp(rows) })),
      { key: "Tab", run: (view) => acceptCompletion(view) || (followsCode(view) && startCompletion(view)) },
      {
        key: "Shift-Tab",
        run(view): boolean {
          if (followsCode(view)) session.attempt(inspect(session, view));
          return followsCode(view);
        },
      },
    ])),
  ];
}
