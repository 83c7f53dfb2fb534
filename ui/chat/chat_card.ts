/// <reference lib="dom" />
import type { EditorView } from "@codemirror/view";
import type { AppEventMap } from "@modelcontextprotocol/ext-apps";
import { html, LitElement, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import { NotebookText } from "lucide";
import { type Card, CARD_KEY, type CardCell } from "../../server/common/card.ts";
import { CHAT_KEY, type ChatCall } from "../../server/common/chat_card.ts";
import "../card/card.ts";
import type { ShownCall } from "../card/card.ts";
import type { CardHost } from "../card/host.ts";
import { cardText, runTitles } from "../card/text.ts";
import { writtenIn } from "../card/written.ts";
import { clashStyles, clashView } from "../kit/clash.ts";
import type { Language, Theme } from "../kit/context.ts";
import type { Choice } from "../kit/text_merge.ts";
import { controls, themeVariables } from "../kit/theme.ts";
import { highlightStyles } from "../notebook/editor/highlight.ts";
import { plainText } from "../notebook/model/line_ends.ts";
import { languageFor } from "../shell/preferences.ts";
import { button, cellNews, cellTools, explained, news } from "./cell_parts.ts";
import type { ChatHost } from "./chat_host.ts";
import { createEditor, showText } from "./editor.ts";
import { LiveCard } from "./live_card.ts";
import type { LiveCell } from "./live_cell.ts";
import { chatStyles } from "./styles.ts";
import { chatText } from "./text.ts";

const NO_OUTPUTS: CardCell["outputs"] = [];

function showsNow(cell: LiveCell): boolean {
  return cell.isLive && cell.base !== undefined && (cell.now !== null || cell.isUnsaved);
}

/** Puts a tool's call, as a chat with MCP Apps has it, into notebench's card, and adds what makes its cells live. */
@customElement("nb-chat-card")
export class ChatCard extends LitElement {
  static override styles = [themeVariables, controls, clashStyles, highlightStyles, chatStyles];

  readonly #host: ChatHost;
  readonly #editors = new Map<LiveCell, EditorView>();
  #isConnected = false;
  #isInView = false;
  #args: Record<string, unknown> = {};
  #result?: ShownCall["result"];
  #call?: ChatCall;
  #live?: LiveCard;
  /** Why the last link did not open: its address if the chat refused it, or else the error. */
  #unopened?: { readonly address?: string; readonly error?: unknown };

  readonly #cardHost: CardHost = {
    loadOutputs: () => import("../outputs/output_area.ts"),
    file: () => Promise.reject(new Error("A chat's card reads no files")),
    framePage: (name) => this.#host.readPart(`frame_${name}.html`),
    locate: async ({ cellId }) => {
      const live = this.#live!;
      await live.refresh();
      if (live.failure) throw live.failure;
      return { path: live.present!.path, cellId: live.present!.cells.find(({ was }) => was === cellId)?.id };
    },
    open: (path, cellId) => this.#open(this.#host.call("card_link", { path, cellId })),
    showBoard() {},
  };

  constructor(host: ChatHost) {
    super();
    this.#host = host;
    const { app } = host;
    app.addEventListener("toolinput", (params) => this.#update(() => this.#args = params.arguments ?? {}));
    app.addEventListener("toolresult", (result) => this.#update(() => this.#take(result)));
    app.addEventListener(
      "toolcancelled",
      ({ reason = "" }) =>
        this.#update(() => this.#result ??= { reply: reason, card: { outcome: "stopped", cells: [] }, isError: false }),
    );
    app.addEventListener("hostcontextchanged", () => this.requestUpdate());
    app.onteardown = async () => {
      await this.#live?.save();
      return {};
    };
    app.connect().then(() => this.#update(() => this.#isConnected = true));

    new IntersectionObserver((entries) => {
      this.#isInView = entries.at(-1)!.isIntersecting;
      this.#tellOfView();
    }).observe(this);
    document.addEventListener("visibilitychange", () => this.#tellOfView());
    this.addEventListener("click", (event) => this.#followLink(event));
  }

  get #theme(): Theme {
    return this.#host.app.getHostContext()?.theme ?? "light";
  }

  get #language(): Language {
    return languageFor(this.#host.app.getHostContext()?.locale);
  }

  #update(change: () => unknown): void {
    change();
    this.requestUpdate();
  }

  #tellOfView(): void {
    if (this.#live) this.#live.isInView = this.#isInView && !document.hidden;
  }

  #take({ content, isError = false, _meta = {} }: AppEventMap["toolresult"]): void {
    // A chat may send the result again, which must not cost what has been typed.
    if (this.#call) return;
    const card = (_meta[CARD_KEY] ?? { cells: [] }) as Card;
    const call = this.#call = _meta[CHAT_KEY] as ChatCall | undefined;
    const reply = content.flatMap((part) => part.type === "text" ? part.text : []).join("\n").trimEnd();
    this.#result = { reply, card, isError, time: call?.time };
    if (call && card.path) this.#live = new LiveCard(this.#host, card, call, () => this.requestUpdate());
    this.#tellOfView();
  }

  /** The sandbox opens no windows, so the chat has to. */
  #followLink(event: Event): void {
    const link = event.composedPath().find((one) => (one as Element).matches?.("a[target]")) as Element | undefined;
    if (!link) return;
    event.preventDefault();
    this.#open(Promise.resolve(link.getAttribute("href")!));
  }

  async #open(link: Promise<string>): Promise<void> {
    this.#unopened = await link.then(
      async (address) => await this.#host.openLink(address) ? undefined : { address },
      (error) => ({ error }),
    );
    this.requestUpdate();
  }

  override willUpdate(): void {
    this.setAttribute("theme", this.#theme);
    // A frame is transparent only while its scheme is that of the page around it.
    document.documentElement.style.colorScheme = this.#theme;
    document.documentElement.lang = this.#language;
  }

  override render(): unknown {
    if (!this.#isConnected) return nothing;
    const language = this.#language;
    return html`
      <nb-card .host=${this.#cardHost} .call=${this.#shownCall()} .theme=${this.#theme} .language=${language}>
        ${this.#call ? html`<time slot="head">${this.#time()}</time>` : nothing} ${this.#news()}
        ${this.#live?.cells.map((cell) => this.#cellParts(cell))}
      </nb-card>
    `;
  }

  override updated(): void {
    for (const [{ text }, editor] of this.#editors) showText(editor, text);
  }

  #time(): string {
    const time = new Date(this.#call!.time);
    const dateStyle = time.toDateString() === new Date().toDateString() ? undefined : "medium";
    return time.toLocaleString(this.#language, { dateStyle, timeStyle: "short" });
  }

  #shownCall(): ShownCall {
    const [call, result, args, present] = [this.#call, this.#result, this.#args, this.#live?.present];
    const titles: Record<string, string | undefined> = runTitles(this.#language);
    const isStillStale = ({ id }: { id: string }): boolean =>
      !present || present.cells.some(({ was, state }) => was === id && state === "stale");
    const cells = (this.#live?.cells ?? []).filter(showsNow).map(({ id, now, past, text, outputs }) => (
      { id, index: now?.index ?? past.index, marks: [], source: text, outputs: outputs?.list ?? NO_OUTPUTS }
    ));
    return {
      title: titles[call?.tool ?? this.#host.app.getHostContext()?.toolInfo?.tool.name ?? ""] ?? "notebench",
      icon: NotebookText,
      subject: typeof args.path === "string" ? args.path : undefined,
      opens: call?.hasPanel ? "notebook" : undefined,
      showsReply: true,
      isPreview: call?.isPreview,
      written: writtenIn(args),
      result: result && { ...result, card: { ...result.card, stale: result.card.stale?.filter(isStillStale) } },
      present: { cells, definitions: present?.definitions },
    };
  }

  #news(): unknown[] {
    const [live, language] = [this.#live, this.#language];
    const text = chatText(language);
    const { address, error } = this.#unopened ?? {};
    const was = this.#result?.card.path;
    const ofNotebook = !live?.present && !live?.failure
      ? undefined
      : live.failure
      ? explained(live.failure, language, text.unchecked(this.#time()), button(text.tryAgain, () => live.refresh()))
      : !live.present!.path
      ? [cardText(language).notebookGone(was!), button(text.tryAgain, () => live.refresh())]
      : live.path !== was && text.renamed(live.path);
    const ofLink = address ? html`${text.linkRefused} <code>${address}</code>` : error && explained(error, language);
    return [ofNotebook, ofLink].map((content) => content ? news("news", content) : nothing);
  }

  #cellParts(cell: LiveCell): unknown[] {
    const [card, language] = [this.#live!, this.#language];
    const focus = async (): Promise<void> => {
      await this.updateComplete;
      this.#editors.get(cell)?.focus();
    };
    const scene = { card, cell, language, edit: () => card.show(cell, true).then(focus) };
    const choose = (choice: Choice): unknown => [card.settle(() => cell.choose(choice)), focus()];
    const clash = cell.theirs &&
      clashView(language, { mine: cell.text, theirs: plainText(cell.theirs.source), choose });
    const source = showsNow(cell)
      ? html`<div slot="source ${cell.id}"><div class="editor">${this.#editorOf(cell).dom}</div>${clash}</div>`
      : nothing;
    return [cellTools(scene, showsNow(cell)), cellNews(scene, showsNow(cell)), source];
  }

  #editorOf(cell: LiveCell): EditorView {
    const card = this.#live!;
    const editor = this.#editors.get(cell) ?? createEditor({
      root: this.shadowRoot!,
      text: cell.text,
      label: chatText(this.#language).source((cell.now?.index ?? cell.past.index!) + 1),
      isPython: cell.isCode && (card.present?.language ?? "python").startsWith("python"),
      onType: (text) => card.type(cell, text),
      onRun: () => cell.isCode ? card.run(cell) : card.save(),
      onLeave: () => cell.saveFailure || card.save(),
    });
    this.#editors.set(cell, editor);
    return editor;
  }
}
