/// <reference lib="dom" />
import { css, html, nothing } from "lit";
import { LayoutDashboard, MessagesSquare, NotebookText, Server } from "lucide";
import type { Card } from "../../../../server/common/card.ts";
import { oneLine } from "../../../../server/common/outputs/clip.ts";
import type { ShownCall } from "../../../../ui/card/card.ts";
import "../../../../ui/card/card.ts";
import type { CardHost } from "../../../../ui/card/host.ts";
import { writtenIn } from "../../../../ui/card/written.ts";
import { unfoldAround } from "../board/shown_content.ts";
import { boardText, boardToolTitles } from "../board/text.ts";
import type { ToolBlock } from "../dsh.ts";
import { callApi, fileUrlOf, importPanel } from "../routes.ts";
import { SlotElement } from "../slot_element.ts";
import { toolTitles } from "../text.ts";
import { argumentsOf, figuresIn, parsed, replyOf, subjectOf } from "./from_call.ts";
import { PendingPlan } from "./pending_plan.ts";

const EXCERPT = 200;
/** Where one of these has no card, as in a conversation from the first release, its reply is all that tells of it. */
const RUNS_OR_EDITS = /^(edit_notebook|execute_cells|wait_for_run|run_notebook_code|verify_notebook)$/;

/** What the two tools give that only DSH has. */
interface Conversations {
  sessions: { sessionId: string; title: string; createdAt: number }[];
  messages: { role: string; text: string }[];
}

/** Puts a tool's call, as DSH has it, into notebench's card. */
export class ToolCard extends SlotElement {
  static override styles = css`
    :host {
      display: block;
      min-width: 0;
    }
    nb-card {
      --nb-text: var(--dsw-alias-label-primary);
      --nb-muted: var(--dsw-alias-label-secondary);
      --nb-border: var(--dsw-alias-border-l2);
      --nb-hover: var(--dsw-alias-interactive-bg-hover);
      --nb-accent: var(--dsw-alias-state-business-primary);
      --nb-code-bg: var(--dsw-alias-markdown-code-block);
      --nb-font: var(--dsw-font-family, sans-serif);
      --nb-mono: var(--ds-font-family-code, monospace);
    }
    img {
      max-width: 100%;
      max-height: 360px;
      background: white;
    }
  `;

  readonly #plan = new PendingPlan(this);
  #unfolded?: PendingPlan["value"];

  readonly #host: CardHost = {
    loadOutputs: async () => await (await importPanel()).defineOutputs(),
    file: (path) => fetch(`${fileUrlOf(this.#rootKey!, path)}&optional`),
    locate: (input) => callApi(this.#rootKey!, "locate_cell", input),
    open: (path, cellId) => this.page.update({ dock: { target: { rootKey: this.#rootKey!, path, cellId } } }),
    showBoard: (noteId) => this.page.showBoard({ rootKey: this.#rootKey!, noteId }),
  };

  get #block(): ToolBlock {
    return this.props.block ?? {};
  }

  get #rootKey(): string | undefined {
    return this.#block.meta?.rootKey ?? this.page.rootOf(this.props.sessionId)?.key;
  }

  override firstUpdated(): void {
    if (!this.#block.content && !this.page.state) void this.page.refresh();
  }

  override updated(): void {
    const { page, props: { sessionId } } = this;
    const { content, callId, isError, time, meta: { rootKey, card, path = card?.path } = {} } = this.#block;
    if (rootKey && path && time && !isError) page.noteCall({ rootKey, path }, time);
    if (!content && sessionId && callId) void this.#plan.follow(page, sessionId, callId);
    else this.#plan.stop();
    // The person may be asked about this code.
    const plan = this.#plan.value;
    if (plan !== this.#unfolded && plan !== "unknown" && plan?.code) unfoldAround(this);
    this.#unfolded = plan;
  }

  override render(): unknown {
    const { page: { theme, language }, props: { toolName = "" } } = this;
    const block = this.#block;
    const [args, reply] = [argumentsOf(block), replyOf(block)];
    const boardTitles: Record<string, string> = boardToolTitles(language);
    const titles: Record<string, string> = toolTitles(language);
    const readsConversations = toolName.includes("session");
    const isOfBoard = toolName in boardTitles && !readsConversations;
    const card: Card = block.meta?.card ?? { path: block.meta?.path, cells: [] };
    const figures = block.meta?.rootKey && !block.meta.card ? figuresIn(reply) : [];
    const call: ShownCall = {
      title: titles[toolName] ?? boardTitles[toolName],
      icon: readsConversations
        ? MessagesSquare
        : isOfBoard
        ? LayoutDashboard
        : toolName.includes("_server")
        ? Server
        : NotebookText,
      subject: subjectOf(args),
      opens: this.#rootKey === undefined ? undefined : isOfBoard ? "board" : "notebook",
      isQuiet: toolName === "read_notebook" || toolName === "noteboard_query" || readsConversations,
      showsReply: toolName === "export_notebook" ||
        (!block.meta?.card && RUNS_OR_EDITS.test(toolName)),
      isPreview: args.dryRun === true,
      written: writtenIn(args),
      plan: this.#plan.value,
      result: reply === undefined ? undefined : { reply, card, isError: block.isError === true, time: block.time },
      rows: readsConversations ? this.#rowsOf(parsed<Conversations>(reply)) : undefined,
    };
    return html`
      <nb-card .host=${this.#host} .call=${call} .theme=${theme} .language=${language}>
        ${figures.length > 0 ? figures.map((path) => this.#figure(path)) : nothing}
      </nb-card>
    `;
  }

  #rowsOf({ sessions = [], messages = [] }: Partial<Conversations>): ShownCall["rows"] {
    const { user, assistant } = boardText(this.page.language);
    const roles: Record<string, string> = { user, assistant };
    return [
      ...sessions.map(({ sessionId, title, createdAt }) => (
        { name: new Date(createdAt).toLocaleDateString(), text: title || sessionId }
      )),
      ...messages.map(({ role, text }) => ({ name: roles[role] ?? role, text: oneLine(text, EXCERPT) })),
    ];
  }

  #figure(path: string): unknown {
    const { figure, figureGone } = this.text;
    const onError = ({ target }: Event) => (target as HTMLImageElement).alt = figureGone;
    return html`<img alt=${figure} loading="lazy" src=${fileUrlOf(this.#rootKey!, path)} @error=${onError}>`;
  }
}
