/// <reference lib="dom" />
import { html, nothing } from "lit";
import { state } from "lit/decorators.js";
import { ChevronRight, type IconNode } from "lucide";
import { icon } from "../../../../ui/kit/icon.ts";
import type { Arguments } from "../../harness.ts";
import type { ToolBlock } from "../dsh.ts";
import { dshStyles, SlotElement } from "../slot_element.ts";
import { type Mark, markWords } from "../text.ts";
import { cardStyles } from "./styles.ts";

function argumentsOf({ argsRaw, call }: ToolBlock): Arguments {
  try {
    return JSON.parse(argsRaw ?? call?.argsRaw ?? "{}") ?? {};
  } catch {
    return {};
  }
}

export const textsAmong = (...values: unknown[]): string[] => values.filter((value) => typeof value === "string");

/** A tool's call in the conversation: a heading that unfolds. */
export abstract class CallCard extends SlotElement {
  static override styles = [dshStyles, cardStyles];

  @state()
  private accessor isOpen: boolean | undefined;
  @state()
  protected accessor showsAll = false;

  protected block: ToolBlock = {};
  protected args: Arguments = {};
  protected reply = "";

  /** Called when the call has begun or ended. */
  protected abstract takeReply(toolName: string): void;

  override willUpdate(): void {
    const { block = {}, toolName = "" } = this.props;
    if (block === this.block) return;
    this.block = block;
    this.args = argumentsOf(block);
    this.reply = textsAmong(...block.content?.map(({ text }) => text) ?? []).join("\n").trimEnd();
    this.takeReply(toolName);
  }

  protected frame(
    head: { picture: IconNode; title: string; subject?: string; marks: unknown; opener: unknown },
    startsOpen: boolean,
    body: () => unknown,
  ): unknown {
    const isOpen = this.isOpen ?? (startsOpen || this.block.isError === true);
    return html`
      <header>
        <button class="toggle" aria-expanded=${isOpen} @click=${() => this.isOpen = !isOpen}>
          ${icon(head.picture, 15)}<span class="title">${head.title}</span>
          <span class="muted clipped">${head.subject}</span>
          ${head.marks} ${icon(ChevronRight, 14)}
        </button>
        ${this.block.isError ? nothing : head.opener}
      </header>
      ${isOpen ? body() : nothing}
    `;
  }

  /** `outcome` is for a call that has ended without an error. */
  protected outcomeMark(outcome?: Mark): unknown {
    const mark = !this.block.content ? "running" : this.block.isError ? "failed" : outcome;
    return mark ? this.mark(mark) : nothing;
  }

  protected mark(mark: Mark): unknown {
    return html`<span class="mark ${mark}">${markWords(this.page.language)[mark]}</span>`;
  }

  protected moreButton(count: number): unknown {
    return html`<button class="more muted" @click=${() => this.showsAll = true}>${this.text.moreCells(count)}</button>`;
  }

  /** What was drawn from the reply, over the reply itself. With nothing drawn, the reply alone. */
  protected withReply(drawn?: unknown): unknown {
    const reply = html`<pre tabindex="0" class=${this.block.isError ? "danger" : "muted"}>${this.reply}</pre>`;
    if (!drawn) return html`<div class="rest">${reply}</div>`;
    return html`${drawn}<details><summary class="muted">${this.text.reply}</summary>${reply}</details>`;
  }
}
