/// <reference lib="dom" />
import { css, html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { CircleCheck, CircleDashed, CircleHelp, CircleMinus, CircleX, Diff, type IconNode, LoaderCircle } from "lucide";
import {
  type CellFinding,
  NO_STORED_OUTPUT,
  outcomeOf,
  type Verdict,
  VERDICTS,
  type VerifyOutcome,
  type VerifyReport,
} from "../../../server/common/verify_report.ts";
import { diffStyles, diffView } from "../../kit/diff.ts";
import { icon } from "../../kit/icon.ts";
import { Inspector } from "../../kit/notebook/inspector.ts";
import { controls } from "../../kit/theme.ts";
import { text as outputText } from "../../outputs/text.ts";
import type { Cell } from "../model/cell.ts";
import type { Session } from "../session.ts";
import { inspectorStyles } from "./styles.ts";
import { verdictText, verifyText } from "./text.ts";

const SIGNS: Record<Verdict, IconNode> = {
  same: CircleCheck,
  differs: Diff,
  fails: CircleX,
  unchecked: CircleHelp,
  skipped: CircleMinus,
  running: LoaderCircle,
  "not run": CircleDashed,
};

/** The verdict whose sign and colour a headline takes. */
const LOOKS: Record<VerifyOutcome, Verdict> = {
  running: "running",
  stopped: "not run",
  "could not run": "fails",
  "does not reproduce": "fails",
  "no code": "skipped",
  "nothing compared": "unchecked",
  "partly compared": "same",
  reproduces: "same",
};

/** A report of more cells begins with this many, and has them in the order of `URGENCY`. */
const FIRST_ROWS = 100;
const URGENCY: readonly Verdict[] = ["running", "fails", "differs", "unchecked", "skipped", "same", "not run"];

function inListOrder(cells: readonly CellFinding[]): readonly CellFinding[] {
  if (cells.length <= FIRST_ROWS) return cells;
  return cells.toSorted((a, b) => URGENCY.indexOf(a.verdict) - URGENCY.indexOf(b.verdict));
}

/** Starts a verification, and shows the latest, whoever started it. It fires `nb-reveal` with `{ cellId }`. */
@customElement("nb-verify")
export class Verify extends Inspector {
  static override styles = [
    controls,
    inspectorStyles,
    diffStyles,
    css`
      .summary {
        display: grid;
        justify-items: start;
        gap: 6px;
        padding: 2px 14px 12px;
        overflow-wrap: anywhere;
      }
      p {
        margin: 0;
      }
      .headline {
        display: flex;
        align-items: center;
        gap: 6px;
        font-size: 14px;
        font-weight: 600;
      }
      progress {
        width: 100%;
        height: 6px;
        accent-color: var(--nb-accent);
      }
      .headline .icon {
        flex: none;
      }
      .line {
        white-space: nowrap;
      }
      .verdict {
        color: var(--tone);
        font-size: 12px;
      }
      .row > .icon,
      .headline .icon {
        color: var(--tone);
      }
      [data-verdict] {
        --tone: var(--nb-muted);
      }
      [data-verdict="same"] {
        --tone: var(--nb-success);
      }
      [data-verdict="differs"] {
        --tone: var(--nb-warning);
      }
      [data-verdict="fails"] {
        --tone: var(--nb-danger);
      }
      [data-verdict="running"] {
        --tone: var(--nb-accent);
      }
      [data-verdict="running"] .icon {
        animation: spin 1s linear infinite;
      }
      @keyframes spin {
        to {
          rotate: 1turn;
        }
      }
      .outdated {
        color: var(--nb-warning);
      }
      summary {
        width: fit-content;
        cursor: pointer;
      }
    `,
  ];

  /** Set once, before the element is connected. */
  session!: Session;
  @state()
  private accessor report: VerifyReport | undefined;
  @state()
  private accessor mostRows = FIRST_ROWS;
  #isOwn = false;

  protected override async load(): Promise<void> {
    const { context: { api }, path } = this;
    const wasOwn = this.#isOwn;
    this.report = (await api.call("last_verification", { path })).report;
    if (this.report?.state === "running") return void this.reload();
    if (!wasOwn) return;
    this.#isOwn = false;
    // The host keeps a result for the next caller until it has been collected, and an agent should get one of its own.
    if (this.report?.state === "finished") await this.#ask();
  }

  #ask(stop?: true): Promise<VerifyReport> {
    return this.context.api.call("verify_notebook", { path: this.path, timeoutSeconds: 0, stop });
  }

  #start(): void {
    this.session.attempt(this.session.writer.runAll(async () => {
      const first = await this.#ask();
      // One that has ended already is an earlier result that nobody had collected.
      this.report = first.state === "running" ? first : await this.#ask();
      this.#isOwn = this.report.state === "running";
      void this.reload();
    }));
  }

  #stop(): void {
    // It is refused if it has ended by itself meanwhile, which the next load shows.
    this.#ask(true).catch((error) => error.code === "invalid_arguments" || Promise.reject(error))
      .then(() => this.reload(), (error) => this.failure = error);
  }

  override render(): unknown {
    const { report, context } = this;
    const text = verifyText(context.language);
    const isRunning = report?.state === "running";
    const present = new Map(this.session.model.cells.map((cell, index) => [cell.id, { cell, index }]));
    const findings = inListOrder(report?.cells ?? []);
    const hidden = findings.length - this.mostRows;
    const button = html`
      <button class=${isRunning ? "" : "primary"} @click=${() => isRunning ? this.#stop() : this.#start()}>
        ${isRunning ? text.stop : report ? text.again : text.start}
      </button>
    `;
    return html`
      <div class="summary">
        ${report ? this.#summary(report) : html`<p class="muted">${text.about}</p>`}
        ${context.readOnly ? nothing : button}
      </div>
      <div class="scroller">
        ${this.renderFailure()}
        <ul>${repeat(
          findings.slice(0, this.mostRows),
          ({ id }) => id,
          (finding) => this.#row(finding, present.get(finding.id)),
        )}</ul>
        ${hidden > 0
          ? html`<p class="note"><button @click=${() => this.mostRows *= 3}>${
            outputText(context.language).showMore(hidden)
          }</button></p>`
          : nothing}
      </div>
    `;
  }

  #summary(report: VerifyReport): unknown {
    const { state, failure, isOutdated, counts, cells, seconds, kernel, wrote } = report;
    const { language } = this.context;
    const text = verifyText(language);
    const done = cells.length - counts.running - counts["not run"];
    const outcome = outcomeOf(report);
    const verdict = LOOKS[outcome];
    const headline = outcome === "running" ? text.progress(done, cells.length) : text[outcome];
    const note = isOutdated ? text.outdated : counts.differs > 0 && text.runStaleFirst;
    const tally = VERDICTS.filter((one) => counts[one] > 0).map((one) =>
      `${verdictText(language)[one]} ${counts[one]}`
    );
    return html`
      <p class="headline" role="status" data-verdict=${verdict}>${icon(SIGNS[verdict])} ${headline}</p>
      ${state === "running"
        ? html`<progress aria-hidden="true" max=${cells.length} value=${done}></progress>`
        : html`<small title=${kernel ?? nothing}>${[...tally, `${seconds.toFixed(1)} s`].join(" · ")}</small>`}
      ${failure ? this.renderFailure({ message: failure, forPerson: report.failureForPerson }) : nothing}
      ${wrote?.length
        ? html`<small>${text.wrote(wrote.slice(0, 10).join(", ") + (wrote.length > 10 ? ", …" : ""))}</small>`
        : nothing}
      ${note ? html`<p class="outdated">${note}</p>` : nothing}
    `;
  }

  #row(finding: CellFinding, now?: { cell: Cell; index: number }): unknown {
    const { id, index, verdict, detail, diff, traceback, storedState } = finding;
    const { language } = this.context;
    const text = verifyText(language);
    const cell = now?.cell;
    const number = (now?.index ?? index) + 1;
    const reveal = () => this.dispatchEvent(new CustomEvent("nb-reveal", { detail: { cellId: id } }));
    const fullError = html`
      <details>
        <summary class="muted">${text.traceback}</summary>
        <pre class="code" tabindex="0" role="group" aria-label=${text.traceback}>${traceback}</pre>
      </details>
    `;
    const explanation = detail === NO_STORED_OUTPUT
      ? html`<small>${text.neverRun}</small>`
      : html`<small class=${verdict === "fails" ? "failure" : ""} lang="en">${detail}</small>`;
    const particulars = html`
      <div class="detail">
        ${storedState ? html`<small class="outdated">${text[storedState]}</small>` : nothing}
        ${detail ? explanation : nothing}
        ${diff ? [diffView(diff, text.difference(number), () => text.legend)] : nothing}
        ${traceback ? fullError : nothing}
      </div>
    `;
    return html`
      <li data-verdict=${verdict}>
        <button class="quiet row" ?disabled=${!cell} @click=${reveal}>
          ${icon(SIGNS[verdict], 14)}
          <span class="line">
            ${text.cell(number)} <span class="code muted">${cell?.firstLine ?? text.gone}</span>
          </span>
          <span class="verdict">${verdictText(language)[verdict]}</span>
        </button>
        ${detail || diff || storedState ? particulars : nothing}
      </li>
    `;
  }
}
