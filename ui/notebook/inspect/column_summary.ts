import { css, html, nothing } from "lit";
import { styleMap } from "lit/directives/style-map.js";
import { exactValue } from "../../../server/common/outputs/exact_text.ts";
import type { ColumnSummary } from "../../../server/live/variables.ts";
import type { Language } from "../../kit/context.ts";
import { tableText } from "./table_text.ts";

const FIGURES = ["nulls", "distinct", "min", "median", "mean", "max"] as const;

function histogram(counts: readonly number[], label: string): unknown {
  const most = Math.max(...counts);
  // A single outlier among millions still gets a mark.
  const bar = (count: number) =>
    html`<i style=${styleMap({ height: count ? `max(1px, ${100 * count / most}%)` : "0" })}></i>`;
  return html`<div class="histogram" role="img" aria-label=${label} title=${label}>${counts.map(bar)}</div>`;
}

/** A cell for the row under a table's headings. */
export function columnSummary(summary: ColumnSummary | undefined, language: Language): unknown {
  const text = tableText(language);
  if (!summary) return html`<td class="muted">${text.notSummarised}</td>`;
  const line = (name: string, value?: string | number, kind = "muted") =>
    value === undefined ? nothing : html`
      <dt class=${kind} title=${name}>${name}</dt>
      <dd>${value.toLocaleString("en")}</dd>
    `;
  const { histogram: counts, commonest = [] } = summary;
  return html`
    <td>
      <dl>
        ${FIGURES.map((figure) => line(text[figure], summary[figure]))}
        ${commonest.map(({ value, count }) => line(exactValue(value), count, "value"))}
      </dl>
      ${counts ? histogram(counts, text.histogram(counts.join(", "))) : nothing}
    </td>
  `;
}

export const summaryStyles = css`
  .summaries td {
    background: var(--nb-surface);
    vertical-align: top;
  }
  .summaries dl {
    display: grid;
    grid-template-columns: max-content auto;
    gap: 0 10px;
    margin: 0;
    font-size: 12px;
  }
  .summaries dt {
    max-width: 160px;
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: pre;
  }
  .summaries dd {
    margin: 0;
    text-align: end;
  }
  .histogram {
    display: flex;
    align-items: end;
    gap: 1px;
    height: 28px;
    margin: 4px 0;
  }
  .histogram i {
    flex: 1;
    background: var(--nb-accent);
  }
`;
