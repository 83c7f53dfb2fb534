/// <reference lib="dom" />
/** The toolbar's button for a stale run. Pointing at it shows what the host would run, and why. */
import { css, html, nothing } from "lit";
import { RefreshCw } from "lucide";
import type { DryRunCell } from "../../server/operations/replies/dry_run.ts";
import { oncePerGesture } from "../kit/clicks.ts";
import { icon } from "../kit/icon.ts";
import { nothingToRun } from "./actions.ts";
import { perform } from "./commands.ts";
import { dueCells, isOutdated, listed } from "./freshness.ts";
import { planText, reasonText } from "./freshness_text.ts";
import { SessionElement } from "./session_element.ts";

const MOST_ROWS = 12;

export const staleButtonStyles = css`
  nb-stale-button {
    position: relative;
    display: inline-flex;
    flex: none;
  }
  .stale-plan {
    position: absolute;
    z-index: 20;
    top: calc(100% + 6px);
    left: 4px;
    width: max-content;
    max-width: min(440px, 60cqw);
    padding: 8px 12px;
    border: 1px solid var(--nb-border);
    border-radius: var(--nb-radius);
    background: var(--nb-surface);
    box-shadow: var(--nb-shadow);
    font-size: 12px;
    white-space: normal;
    pointer-events: none;
  }
  .stale-plan :is(th, td) {
    padding: 2px 10px 2px 0;
    text-align: start;
    vertical-align: top;
    overflow-wrap: anywhere;
  }
  .stale-plan :is(th, .took) {
    white-space: nowrap;
  }
  .stale-plan :is(.took, p) {
    margin: 2px 0;
    color: var(--nb-muted);
  }
`;

class StaleButton extends SessionElement {
  #plan?: readonly DryRunCell[];
  #question?: object;

  protected override render(): unknown {
    const { model, text } = this.session;
    // Cells that have merely not run yet are no cause for alarm.
    const due = model.cells.some(isOutdated) ? dueCells(model.cells) : [];
    if (due.length === 0) {
      this.#plan = undefined;
      return nothing;
    }
    return html`
      <button class="run-stale" aria-label="${text.runStale} ${due.length}" aria-describedby="stale-plan"
        @mousedown=${(event: Event) => event.preventDefault()} @click=${this.#run}
        @pointerenter=${this.#show} @focus=${this.#show} @pointerleave=${this.#hide} @blur=${this.#hide}>
        ${icon(RefreshCw, 13)}<span>${text.runStale}</span> <b>${due.length}</b>
      </button>
      ${this.#plan && this.#planView(this.#plan)}
    `;
  }

  #planView(plan: readonly DryRunCell[]): unknown {
    const { language } = this.session.frame.context;
    const [words, reasons] = [planText(language), reasonText(language)];
    const likely = plan.filter(({ reason }) => reason !== "if touched");
    const row = ({ index, reason, names = [], seconds }: DryRunCell): unknown =>
      html`
        <tr>
          <th scope="row">${words.cell(index + 1)}</th>
          <td>${reasons[reason](listed(names))}</td>
          <td class="took">${seconds === undefined
            ? ""
            : words[reason === "restored" ? "saves" : "took"](`${Number(seconds.toPrecision(2))} s`)}</td>
        </tr>
      `;
    const rest = plan.length - Math.min(likely.length, MOST_ROWS);
    return html`
      <div id="stale-plan" class="stale-plan" role="tooltip">
        <p>${this.session.text.runStale}</p>
        ${likely.length === 0
          ? nothingToRun(this.session)
          : html`<table>${likely.slice(0, MOST_ROWS).map(row)}</table>`}
        ${likely.length > 0 && rest > 0 ? html`<p>${words.perhapsMore(rest)}</p>` : nothing}
      </div>
    `;
  }

  readonly #show = async (): Promise<void> => {
    const { api, path } = this.session.model;
    const question = this.#question = {};
    // The button works without its explanation.
    const answer = await api.call("execute_cells", { path, stale: true, dryRun: true }).catch(() => undefined);
    if (this.#question !== question || !answer || !("wouldRun" in answer)) return;
    this.#plan = [...answer.wouldRun, ...answer.wouldRestore].sort((a, b) => a.index - b.index);
    this.requestUpdate();
  };

  readonly #hide = (): void => {
    this.#plan = this.#question = undefined;
    this.requestUpdate();
  };

  readonly #run = oncePerGesture(() => {
    this.#hide();
    perform(this.session, "runStale");
  });
}

customElements.define("nb-stale-button", StaleButton);
