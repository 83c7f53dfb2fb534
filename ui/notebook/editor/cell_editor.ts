/// <reference lib="dom" />
import { Compartment, EditorState, type Extension, Prec, Transaction } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { outsideChange } from "../../kit/outside_change.ts";
import { Later } from "../later.ts";
import type { Cell } from "../model/cell.ts";
import { plainText, withLineEndsOf } from "../model/line_ends.ts";
import type { Match } from "../model/search.ts";
import type { Session } from "../session.ts";
import { basics } from "./basics.ts";
import { imagePaste } from "./image_paste.ts";
import { syntaxOf } from "./languages.ts";

const settings = new Compartment();
const highlights = new Compartment();
const found = Decoration.mark({ class: "cm-found" });
const foundCurrent = Decoration.mark({ class: "cm-found cm-found-current" });

/** The cursor and undo history of cells that have scrolled out of the document. */
const parked = new WeakMap<Cell, EditorState>();

const assistant = new Later(() => import("./assistance.ts"));
/** Enter goes on with a list or a quotation. */
const markdownKeys = new Later(async () =>
  Prec.high(keymap.of((await import("@codemirror/lang-markdown")).markdownKeymap))
);

/** CodeMirror, kept in step with one cell. */
export class CellEditor {
  readonly view: EditorView;
  readonly #session: Session;
  readonly #cell: Cell;
  #text?: string;
  #settings: readonly unknown[] = [];
  #highlights: readonly unknown[] = [];

  constructor(session: Session, cell: Cell, parent: HTMLElement) {
    this.#session = session;
    this.#cell = cell;
    const state = parked.get(cell) ?? EditorState.create({
      doc: cell.text,
      extensions: [edgeKeys(session), basics, settings.of(this.#newSettings()!), highlights.of([])],
    });
    this.view = new EditorView({
      state,
      parent,
      root: parent.getRootNode() as ShadowRoot,
      dispatchTransactions: (transactions) => this.#dispatch(transactions),
    });
    this.sync();
  }

  get cursor(): number {
    return this.view.state.selection.main.head;
  }

  /** `cursor` may be past the end. */
  focus(cursor = this.cursor): void {
    this.view.setTabFocusMode(false);
    this.view.focus();
    const selection = cursor === this.cursor ? undefined : { anchor: Math.min(cursor, this.view.state.doc.length) };
    this.view.dispatch({ selection, scrollIntoView: true });
  }

  scrollTo(offset: number): void {
    this.view.dispatch({ effects: EditorView.scrollIntoView(offset, { yMargin: 60 }) });
  }

  sync(): void {
    const { text } = this.#cell;
    if (text !== this.#text) {
      this.#text = text;
      const change = outsideChange(this.view.state, plainText(text));
      // The person's own replacement is undone like their typing. No one else's change is.
      const isReplacement = this.#session.search !== undefined && this.#cell.draft !== undefined &&
        !this.#cell.isBeingTyped;
      const annotations = [Transaction.remote.of(true), Transaction.addToHistory.of(isReplacement)];
      if (change) this.view.dispatch({ ...change, annotations, effects: highlights.reconfigure([]) });
      this.#highlights = [];
    }
    // Redrawing the text that an input method is working on would end the composition.
    if (this.view.composing) return;
    const [newSettings, newHighlights] = [this.#newSettings(), this.#newHighlights()];
    if (newSettings) this.view.dispatch({ effects: settings.reconfigure(newSettings) });
    if (newHighlights) this.view.dispatch({ effects: highlights.reconfigure(newHighlights) });
  }

  destroy(): void {
    parked.set(this.#cell, this.view.state.update({ effects: highlights.reconfigure([]) }).state);
    this.view.destroy();
  }

  #dispatch(transactions: readonly Transaction[]): void {
    this.view.update(transactions);
    if (!transactions.some((one) => one.docChanged && !one.annotation(Transaction.remote))) return;
    this.#text = withLineEndsOf(this.#cell.text, this.view.state.doc.toString());
    this.#session.writer.type(this.#cell, this.#text);
  }

  #newSettings(): Extension | undefined {
    const session = this.#session;
    const { readOnly, hasLineNumbers, text } = session;
    const { type } = this.#cell;
    const language = syntaxOf(session, this.#cell);
    const assistance = type === "code" && !readOnly ? assistant.for(session)?.assistance : undefined;
    const keys = type === "markdown" ? markdownKeys.for(session) : undefined;
    const wanted = [type, language, assistance, keys, readOnly, hasLineNumbers, text];
    if (isSame(wanted, this.#settings)) return undefined;
    this.#settings = wanted;
    return [
      language ?? [],
      keys ?? [],
      assistance?.(session) ?? [],
      type === "markdown" && !readOnly ? imagePaste(session, this.#cell) : [],
      hasLineNumbers ? lineNumbers() : [],
      EditorState.readOnly.of(readOnly),
      EditorState.phrases.of({ Completions: text.completions }),
      // Tab indents, so the way in is Enter and the way out Escape.
      EditorView.contentAttributes.of({ "aria-label": text.cellSource, tabindex: "-1" }),
    ];
  }

  #newHighlights(): Extension | undefined {
    const { search, match } = this.#session;
    const matches = search?.matchesIn(this.#cell);
    const current = match?.cell === this.#cell ? match.from : undefined;
    if (isSame([matches, current], this.#highlights)) return undefined;
    this.#highlights = [matches, current];
    const mark = ({ from, to }: Match) => (from === current ? foundCurrent : found).range(from, to);
    return matches?.length ? EditorView.decorations.of(Decoration.set(matches.map(mark))) : [];
  }
}

function isSame(wanted: readonly unknown[], had: readonly unknown[]): boolean {
  return wanted.every((value, index) => value === had[index]);
}

/** The arrow keys lead on into the next cell. */
function edgeKeys(session: Session): Extension {
  const leave = (step: 1 | -1) => (view: EditorView): boolean => {
    const { main } = view.state.selection;
    const edge = step < 0 ? 0 : view.state.doc.length;
    const isInEdgeRow = view.coordsAtPos(main.head)?.top === view.coordsAtPos(edge)?.top;
    const neighbour = session.model.cells[session.index + step];
    if (!neighbour || !main.empty || !isInEdgeRow) return false;
    // Also into rendered Markdown, since in command mode the person's next letters would be commands.
    if (session.folds.has(neighbour, "source")) session.command(neighbour);
    else session.edit(neighbour, step < 0 ? Infinity : 0);
    return true;
  };
  return keymap.of([{ key: "ArrowUp", run: leave(-1) }, { key: "ArrowDown", run: leave(1) }]);
}
