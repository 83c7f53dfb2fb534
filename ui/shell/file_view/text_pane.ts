/// <reference lib="dom" />
import { html, nothing } from "lit";
import { Check, Lock, Search, WrapText } from "lucide";
import { clashView } from "../../kit/clash.ts";
import { codeOf } from "../../kit/error_code.ts";
import { icon, iconButton } from "../../kit/icon.ts";
import { recall, remember } from "../../kit/storage.ts";
import type { Choice } from "../../kit/text_merge.ts";
import { describeError } from "../../kit/toast.ts";
import { saveMark } from "../marks.ts";
import { folderOf, nameOf } from "../paths.ts";
import { saveMarkText, shellText } from "../text.ts";
import { notice, readingNotices, whyNotShown } from "./notices.ts";
import type { Pane, PaneHost } from "./pane.ts";
import { viewText } from "./text.ts";
import { TextDocument } from "./text_document.ts";
import { TextEditor } from "./text_editor.ts";

/** Of a long text, a clash shows this many lines before the first that differs and after the last. */
const CLASH_CONTEXT = 2;

function differingPart(mine: string, theirs: string): string {
  const [own, lines] = [mine.split("\n"), theirs.split("\n")];
  const first = lines.findIndex((line, at) => line !== own[at]);
  const last = lines.findLastIndex((line, at) => line !== own[at + own.length - lines.length]);
  const start = first < 0 ? lines.length : first;
  return lines.slice(Math.max(0, start - CLASH_CONTEXT), Math.max(start, last + 1) + CLASH_CONTEXT).join("\n");
}

export class TextPane implements Pane {
  readonly document: TextDocument;
  readonly #host: PaneHost;
  #editor?: TextEditor;
  #wraps = recall<boolean>("wrap-lines") ?? true;

  constructor(host: PaneHost) {
    this.#host = host;
    this.document = new TextDocument(host.context.api, host.path, () => {
      // At once, or a key that comes before the next render would be typed into the older text.
      this.#editor?.show(this.document.text);
      host.requestUpdate();
    });
  }

  get #isReadOnly(): boolean {
    const { isWhole, isUnsaved } = this.document;
    return this.#host.context.readOnly || !(isWhole || isUnsaved);
  }

  load(): Promise<void> {
    return this.document.refresh();
  }

  focus(): void {
    this.#editor?.view.focus();
  }

  find(): void {
    this.#editor?.find();
  }

  toggleWrap(): void {
    remember("wrap-lines", this.#wraps = !this.#wraps);
    this.#host.requestUpdate();
  }

  close(): void {
    void this.document.close();
    this.#editor?.view.destroy();
    this.#editor = undefined;
  }

  tools(): unknown {
    if (!this.#editor) return nothing;
    const { language } = this.#host.context;
    const text = viewText(language);
    const { saving, isGone } = this.document;
    const state = this.#isReadOnly
      ? [icon(Lock, 14), shellText(language).readOnly]
      : saving !== "saved"
      ? [saveMark(saving, language), saveMarkText(language)[saving]]
      : isGone
      ? nothing
      : [icon(Check, 14), text.saved];
    return html`
      <span class="save-state">${state}</span>
      ${iconButton(text.find, Search, () => this.find())}
      ${iconButton(text.wrap, WrapText, () => this.toggleWrap(), { pressed: this.#wraps })}
    `;
  }

  render(): unknown {
    const { context: { language }, path, shadowRoot } = this.#host;
    const { file, text, theirs, isUnsaved, problem } = this.document;
    if (!file && !isUnsaved) {
      return problem
        ? notice(whyNotShown(language, path, problem))
        : html`<p class="note">${viewText(language).loading}</p>`;
    }
    const editor = this.#editor ??= new TextEditor(shadowRoot!, text, (typed) => this.document.type(typed));
    editor.configure({ path, language, readOnly: this.#isReadOnly, wraps: this.#wraps });
    // Going to another window is not leaving: its editor may be about to save an older copy over this typing.
    const onLeave = () => document.hasFocus() ? this.document.leave() : this.document.flush();
    const choose = (choice: Choice): void => {
      editor.show(this.document.textAfter(choice), { isOwn: true });
      this.document.choose(choice);
      editor.view.focus();
    };
    return html`
      ${this.#notices()}
      ${theirs === undefined
        ? nothing
        : clashView(language, { mine: text, theirs: differingPart(text, theirs), choose })}
      <div class="editor" @focusout=${onLeave}>${editor.view.dom}</div>
    `;
  }

  #notices(): unknown {
    const { language, readOnly } = this.#host.context;
    const text = viewText(language);
    const { file, isGone, isWhole, isUnsaved, isSafe, saveFailure } = this.document;
    const run = () => this.#saveAsNew();
    if (isGone) {
      return notice(text.gone, !readOnly && (isWhole || isUnsaved) ? { label: text.saveAgain, run } : undefined);
    }
    if (!isWhole) {
      return isUnsaved ? notice(text.stranded, { label: text.saveCopy, run }) : readingNotices(language, file);
    }
    if (!saveFailure) return nothing;
    const code = codeOf(saveFailure);
    const reason = code === "too_large" ? text.overLimit : describeError(saveFailure, language).message;
    const copy = code === "permission_denied" ? { label: text.saveCopy, run } : undefined;
    return [notice(`${text.notSaved} ${reason}`, copy), isSafe ? nothing : notice(text.notKept)];
  }

  /** Under the file's own name if that is free. */
  #saveAsNew(): void {
    const { desk, path, context: { api } } = this.#host;
    desk.act(({ attempt, underFreeName }) =>
      attempt(desk, nameOf(path), async () => {
        const { text, stored } = this.document;
        const save = (path: string) => api.call("save_text", { path, text: stored });
        const saved = await underFreeName(folderOf(path), nameOf(path), save);
        if (saved === path) return await this.load();
        if (text === this.document.text) this.document.discard();
        await desk.open(saved);
      })
    );
  }
}
