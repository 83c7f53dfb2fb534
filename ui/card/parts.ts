/// <reference lib="dom" />
/** The pieces of a card that keep no state. */
import { html, nothing } from "lit";
import type { CallPlan } from "../../server/common/call_plan.ts";
import type { CardNote } from "../../server/common/card.ts";
import { exactCode } from "../../server/common/outputs/exact_text.ts";
import { TINTS } from "../board/colors.ts";
import type { CardText } from "./text.ts";

/** Without comments, figures and the commonest of Markdown's marks. What only looks like a tag stays. */
function withoutMarks(markdown: string): string {
  return markdown.replace(/\\([^\w\s]|_)|<!--.*?-->|!\[[^\]]*\]\([^)]*\)|\*\*|`+|^#+ /gm, "$1");
}

export function code(source?: string): unknown {
  return source?.trim() ? html`<pre class="code" tabindex="0">${exactCode(source.trimEnd())}</pre>` : nothing;
}

export function diff(text: string): unknown {
  const shown = text.split("\n").map(exactCode).map((line) => {
    if (line.startsWith("+")) return html`<ins>${line}</ins>`;
    if (line.startsWith("-")) return html`<del>${line}</del>`;
    return html`<span class=${line.startsWith(" ") ? "" : "muted"}>${line}</span>`;
  });
  return html`<pre class="code diff" tabindex="0">${shown}</pre>`;
}

export function remark(content: unknown): unknown {
  return html`<section class="remark muted">${content}</section>`;
}

/** All that a plan holds besides its cells. */
export function planRemarks(plan: CallPlan, text: CardText): unknown[] {
  const { restarts, kernel, variable, answer, isUpperBound, code: cells } = plan;
  const lines = [
    restarts && text.restarts,
    kernel && text.kernel(kernel),
    variable && text.variable(variable),
    cells?.length === 0 ? text.noCode : isUpperBound && text.onlyNeeded,
  ];
  const typed = answer &&
    html`<section><span class="muted">${text.answer(answer.prompt)}</span>${code(answer.text)}</section>`;
  return [...lines.filter(Boolean).map(remark), typed ?? nothing];
}

export function note({ title, excerpt, color, tags }: CardNote, text: CardText, open: () => unknown): unknown {
  const chips = tags.map((tag) => html`<span class="mark clipped">${tag}</span>`);
  return html`
    <button class="note" style="--tint: ${TINTS[color] ?? TINTS.gray}" aria-label=${text.openNote(
      title,
    )} @click=${open}>
      <span class="title clipped">${title || text.untitled}</span>
      ${excerpt ? html`<span class="excerpt muted">${withoutMarks(excerpt)}</span>` : nothing}
      ${chips.length > 0 ? html`<span class="tags">${chips}</span>` : nothing}
    </button>
  `;
}
