/// <reference lib="dom" />
import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { styleMap } from "lit/directives/style-map.js";
import { Check, ChevronDown, ChevronRight, Play, Square } from "lucide";
import { icon } from "../kit/icon.ts";
import { focusedElement } from "../kit/overlay.ts";
import { roomForImages } from "../outputs/references.ts";
import { answer, interrupt, run } from "./actions.ts";
import { actionBar, addButtons, clash, inputPrompt, marks } from "./cell_parts.ts";
import { keepFocus } from "./controls.ts";
import { CellEditor } from "./editor/cell_editor.ts";
import { highlighted } from "./editor/highlight.ts";
import { syntaxOf } from "./editor/languages.ts";
import { isOutdated } from "./freshness.ts";
import { guestActions } from "./guest_actions.ts";
import type { ShownFrame } from "./inspect/table.ts";
import { comparisonView, markdownElement, outputElements } from "./later.ts";
import { type Cell, isAgent } from "./model/cell.ts";
import type { Part } from "./model/folds.ts";
import { plainText } from "./model/line_ends.ts";
import { canPin, pin } from "./pin.ts";
import { SessionElement } from "./session_element.ts";

/** Beyond this many characters an editor is the cheaper, since it lays out only the lines in view. */
const LONGEST_SKETCH = 3_000;

/** What a click in rendered Markdown is for, other than editing. */
const INTERACTIVE = "a, button, summary, input, audio, video";

export class CellView extends SessionElement {
  /** Set once, before the element is connected. */
  cell!: Cell;
  editor?: CellEditor;
  /** An editor takes milliseconds to make, so a cell shows a likeness of one until the person comes near it. */
  #isSketch = true;
  #tick?: ReturnType<typeof setTimeout>;
  #offered?: { readonly prompt: unknown; readonly answerCount: number };
  #isNear = false;

  constructor() {
    super();
    this.role = "group";
    this.addEventListener("mousedown", (event) => this.#onMouseDown(event));
    this.addEventListener("click", () => this.session.closeOthers());
    this.addEventListener("focusin", (event) => this.#onFocus(event));
    this.addEventListener("pointerenter", () => {
      this.#isNear = true;
      this.requestUpdate();
    }, { once: true });
  }

  get #asks(): boolean {
    return this.cell.id !== undefined && this.session.model.kernel.prompt?.cellId === this.cell.id;
  }

  /** Being passed over in command mode, as by Shift+Enter, is no reason. */
  get #needsEditor(): boolean {
    const { session, cell } = this;
    return this.#isNear || session.opened.has(cell) || (session.current === cell && !this.hasUpdated) ||
      session.hasLineNumbers || cell.text.length > LONGEST_SKETCH || Boolean(session.search?.matchesIn(cell).length);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    clearTimeout(this.#tick);
    queueMicrotask(() => this.isConnected || this.#closeEditor());
  }

  override willUpdate(): void {
    const { session, cell } = this;
    const isCurrent = session.current === cell;
    // Were the editor to give way to the preview, the person's next keys would be commands.
    const becameMarkdown = cell.type === "markdown" && this.dataset.type !== cell.type;
    if (becameMarkdown && this.querySelector(".editor :focus")) session.opened.add(cell);
    this.#isSketch &&= !this.#needsEditor;
    this.ariaLabel = session.text.cellName(session.frame.list!.layout.indexOf(cell) + 1, cell.type);
    this.dataset.type = cell.type;
    if (cell.id) this.dataset.id = cell.id;
    this.classList.toggle("current", isCurrent);
    this.classList.toggle("selected", session.selected.length > 1 && session.selected.includes(cell));
    this.classList.toggle("agent", isAgent(cell.state === "running" ? cell.run?.by : cell.changed?.by) && !cell.draft);
    this.classList.toggle("outdated", isOutdated(cell));
    const endedField = this.#asks ? null : this.querySelector<HTMLInputElement>(".input-prompt input:focus");
    const losesFocus = (!session.showsEditor(cell) && this.querySelector(".editor :focus")) ||
      (!this.#asks && this.querySelector(".input-prompt :focus"));
    // The prompt has ended in the middle of a word, and the rest of that must not be taken for commands.
    session.typeAhead.text += endedField?.value ?? "";
    if (losesFocus) session.frame.list?.focus({ preventScroll: true });
    if (!session.showsEditor(cell)) this.#closeEditor();
  }

  override render(): unknown {
    const { session, cell } = this;
    const isCurrent = session.current === cell;
    const changes = comparisonView(session)?.changesAt;

    return html`
      ${changes?.(session, cell, "above")}
      <div class="gutter">${this.#gutter(isCurrent)}</div>
      <div class="body">
        ${this.#source()}${cell.clashes ? clash(session, cell) : nothing}${marks(session, cell)}
        ${changes?.(session, cell, "inside")}
      </div>
      ${cell.type === "code" && cell.outputs.length > 0 ? this.#outputs(isCurrent) : nothing}
      ${guestActions(session, cell, "error")}
      ${this.#asks ? inputPrompt(session) : nothing} ${isCurrent ? actionBar(session, cell) : nothing}
      ${changes?.(session, cell, "below")}
      ${this.#isNear ? addButtons(session, () => session.model.cells.indexOf(cell) + 1, false) : nothing}
    `;
  }

  override updated(): void {
    if (!this.isConnected) return;
    const box = this.querySelector<HTMLElement>(".editor:not(.sketch)");
    if (this.editor) this.editor.sync();
    else if (box) this.editor = new CellEditor(this.session, this.cell, box);
    clearTimeout(this.#tick);
    if (this.cell.state === "running") this.#tick = setTimeout(() => this.requestUpdate(), 1000);
    this.#offerPrompt();
  }

  /** A prompt takes the focus if the person started the run, unless they are busy typing. */
  #offerPrompt(): void {
    const { model: { kernel: { prompt } }, frame: { list }, typeAhead } = this.session;
    if (!prompt || prompt.cellId !== this.cell.id || typeAhead.isPromptAnswered) return;
    const { answerCount } = typeAhead;
    if (prompt === this.#offered?.prompt && answerCount === this.#offered.answerCount) return;
    this.#offered = { prompt, answerCount };
    const isInEditor = list!.querySelector(".cm-content:focus");
    const isTyping = isInEditor
      ? this.session.current?.draft
      : focusedElement()?.matches(":read-write:not(nb-cell .input-prompt *)");
    if ((this.cell.run?.by !== "person" && !typeAhead.isOn) || isTyping) return;
    const early = typeAhead.nextAnswer();
    if (early.isEntered) return answer(this.session, early.text);
    // The focus alone would scroll to where the cell is guessed to be, and its neighbours then push it out of sight.
    queueMicrotask(() => {
      const field = list!.show(this.cell)?.querySelector<HTMLInputElement>(".input-prompt input");
      if (field && early.text) field.value += early.text;
      field?.focus();
    });
  }

  #closeEditor(): void {
    this.editor?.destroy();
    this.editor = undefined;
  }

  #onFocus(event: FocusEvent): void {
    const target = event.target as Element;
    if (!target.closest(".cm-content")) return;
    this.session.select(this.cell);
    if (this.cell.type === "markdown") this.session.opened.add(this.cell);
  }

  /** A look at another window is not leaving: the editor is still the page's active element then. */
  #onEditorLeft({ target, relatedTarget }: FocusEvent): void {
    // WebKit leaves the caret in place when an ancestor takes the focus, and goes on typing there in command mode.
    if ((relatedTarget as Node | null)?.contains(target as Node)) this.ownerDocument.getSelection()?.removeAllRanges();
    if ((this.getRootNode() as ShadowRoot).activeElement !== target) this.cell.leave();
    if (this.cell.draft) this.session.writer.flush();
    // Removing the editor blurs it in the middle of drawing.
    queueMicrotask(() => this.session.model.notify());
  }

  #onMouseDown(event: MouseEvent): void {
    const { session, cell } = this;
    const target = event.target as Element;
    session.typeAhead.end();
    if (event.shiftKey && session.current !== cell) {
      event.preventDefault();
      return session.extendTo(cell);
    }
    const keepsSelection = target.closest(".gutter, .actions") && session.selected.includes(cell);
    if (!keepsSelection && !target.closest(".add")) session.select(cell);
  }

  #onPreviewClick(event: MouseEvent): void {
    const isForContent = event.composedPath().some((node) => node instanceof Element && node.matches(INTERACTIVE));
    const isSelecting = event.detail < 2 && this.ownerDocument.getSelection()?.toString();
    if (isForContent || isSelecting || event.shiftKey || this.session.readOnly) return;
    this.session.edit(this.cell, Infinity);
  }

  #gutter(isCurrent: boolean): unknown {
    const { session, cell } = this;
    const { text } = session;
    const { isBusy } = cell;
    const isCode = cell.type === "code";
    const count = isCode ? html`<span class="count">[${isBusy ? "*" : cell.executionCount ?? " "}]</span>` : nothing;
    const canRun = isCode ? !session.readOnly : cell.type === "markdown" && session.opened.has(cell);
    if (!canRun || !(isCurrent || this.#isNear)) return count;
    const [label, sign] = !isCode ? [text.preview, Check] : isBusy ? [text.interrupt, Square] : [text.runCell, Play];
    return html`
      <button class="icon-button run" aria-label=${label} title=${label} tabindex="-1"
        @click=${() => isBusy ? interrupt(session) : run(session, [cell])}>${icon(sign, 15)}</button>
      ${count}
    `;
  }

  #source(): unknown {
    const { session, cell } = this;
    const { frame: { context }, model, text } = session;
    if (session.showsEditor(cell)) {
      return this.#isSketch ? this.#sketch() : html`<div class="editor" @focusout=${this.#onEditorLeft}></div>`;
    }
    if (session.folds.has(cell, "source")) return this.#folded("source", cell.firstLine || "…");
    markdownElement.for(session);
    return html`
      <div class="preview" @click=${this.#onPreviewClick}>
        ${cell.text.trim()
          ? html`
            <nb-markdown .context=${context} .source=${cell.text} .attachments=${cell.attachments}
              .path=${model.path}></nb-markdown>
          `
          : html`<p class="placeholder">${text.emptyMarkdown}</p>`}
      </div>
    `;
  }

  #sketch(): unknown {
    const { text } = this.cell;
    const language = syntaxOf(this.session, this.cell);
    const code = guard([text, language], () => highlighted(plainText(text), language));
    return html`<div class="editor sketch">${code}</div>`;
  }

  #outputs(isCurrent: boolean): unknown {
    const { session, cell } = this;
    const { text, folds, frame } = session;
    if (folds.has(cell, "outputs")) {
      return html`<div class="outputs">${this.#folded("outputs", text.hiddenOutputs(cell.outputs.length))}</div>`;
    }
    outputElements.for(session);
    return html`
      ${isCurrent || this.#isNear
        ? html`
          <button class="icon-button fold" aria-label=${text.foldOutputs} title=${text.foldOutputs} tabindex="-1"
            @mousedown=${keepFocus} @click=${() => folds.set([cell], "outputs", true)}>${icon(ChevronDown, 14)}</button>
        `
        : nothing}
      <nb-output-area class="outputs" .context=${frame.context} .path=${session.model.path}
        style=${styleMap({ "--room": `${roomForImages(cell.outputs)}px` })}
        .outputs=${cell.outputs} .canPin=${canPin(session)} .canExplore=${!session.readOnly}
        @nb-explore=${this.#explore}
        @nb-pin=${({ detail }: CustomEvent<{ index?: number }>) => pin(session, cell, detail.index)}></nb-output-area>
    `;
  }

  #explore({ detail }: CustomEvent<ShownFrame>): void {
    this.session.attempt(import("./inspect/explore.ts").then(({ explore }) => explore(this.session, detail)));
  }

  #folded(part: Part, summary: string): unknown {
    const { session, cell } = this;
    const unfold = (): void => {
      session.folds.set([cell], part, false);
      session.command(cell);
    };
    return html`
      <button class="folded of-${part}" aria-expanded="false" @click=${unfold}>
        ${icon(ChevronRight, 14)}<span>${summary}</span>
      </button>
    `;
  }
}

customElements.define("nb-cell", CellView);
