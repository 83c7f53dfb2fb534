/// <reference lib="dom" />
import { css, html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { ChevronDown, ChevronRight, RefreshCw, Table2 } from "lucide";
import { foldText } from "../../../server/common/fold_text.ts";
import type { VariablesReport } from "../../../server/operations/replies/variables.ts";
import { joinLines } from "../../../server/common/outputs/clip.ts";
import { exactName } from "../../../server/common/outputs/exact_text.ts";
import { formatSize } from "../../../server/common/quantities.ts";
import type { Variable } from "../../../server/live/variable_types.ts";
import type { VariableDetail } from "../../../server/live/variables.ts";
import "../../kit/dialog.ts";
import { icon } from "../../kit/icon.ts";
import { Inspector } from "../../kit/notebook/inspector.ts";
import { controls } from "../../kit/theme.ts";
import { inspectorStyles } from "./styles.ts";
import "./table.ts";
import { variablesText } from "./text.ts";

const WATCH_MS = 1_000;

/** The kernel's variables. A table opens in a dialog, and anything else unfolds in place. */
@customElement("nb-variables")
export class Variables extends Inspector {
  static override styles = [
    controls,
    inspectorStyles,
    css`
      .tools {
        display: flex;
        gap: 4px;
        padding: 0 8px 8px 12px;
      }
      input {
        flex: 1;
      }
      .row > .icon {
        color: var(--nb-muted);
      }
      .row[aria-haspopup] > .icon {
        color: var(--nb-accent);
      }
      b {
        margin-right: 4px;
        font: 600 12.5px var(--nb-mono);
      }
      .members {
        display: grid;
        grid-template-columns: fit-content(45%) minmax(0, 1fr);
        gap: 0 10px;
        margin: 0;
      }
      dd {
        margin: 0;
      }
      .modules {
        border-top: 1px solid var(--nb-border);
      }
      nb-dialog {
        --nb-dialog-width: 1000px;
      }
    `,
  ];

  @state()
  private accessor status: VariablesReport["state"] | undefined;
  /** The last answer, which stays while the kernel is busy. */
  @state()
  private accessor list: VariablesReport | undefined;
  @state()
  private accessor filter = "";
  @state()
  private accessor unfolded: VariableDetail | undefined;
  @state()
  private accessor tableName: string | undefined;
  /** Whether the kernel has more variables than it lists at once, so that it has to do the filtering. */
  #hasTooMany = false;
  #nextLook?: ReturnType<typeof setTimeout>;

  protected override async load(): Promise<void> {
    const { context: { api }, path } = this;
    const name = this.#hasTooMany && this.filter ? `*${this.filter}*` : undefined;
    const report = await api.call("inspect_variables", { path, name });
    this.status = report.state;
    clearTimeout(this.#nextLook);
    // A frame does not come while the page is hidden.
    const lookAgain = () => requestAnimationFrame(() => this.reload());
    if (report.isRunning || (report.state === "busy" && this.list?.isRunning)) {
      this.#nextLook = setTimeout(lookAgain, WATCH_MS);
    }
    if (report.state === "busy") return;
    this.list = report;
    if (!name) this.#hasTooMany = report.total > report.variables.length;
    const unfolded = report.variables.find(({ name }) => name === this.unfolded?.name);
    if (!unfolded) return void (this.unfolded = undefined);
    const { variable } = await api.call("inspect_variables", { path, name: unfolded.name }).catch((error) => {
      // A running cell may have dropped it since it was listed.
      if (report.isRunning && error.code === "not_found") return { variable: undefined };
      throw error;
    });
    if (variable && this.unfolded?.name === unfolded.name) this.unfolded = variable;
  }

  #choose(variable: Variable): void {
    if (this.#opensTable(variable)) return void (this.tableName = variable.name);
    this.unfolded = this.unfolded?.name === variable.name ? undefined : variable;
    if (this.unfolded) void this.reload();
  }

  #opensTable({ isTable = false }: Variable): boolean {
    return isTable && !this.context.readOnly && !this.list?.isRunning;
  }

  #onFilter({ target }: Event): void {
    this.filter = (target as HTMLInputElement).value.trim();
    if (this.#hasTooMany) void this.reload();
  }

  override render(): unknown {
    const { context, list, status, tableName } = this;
    const text = variablesText(context.language);
    const all = list?.variables ?? [];
    const shown = all.filter(({ name }) => foldText(name).includes(foldText(this.filter)))
      .sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
    const notes = [
      status && status !== "ready" && text[status],
      status === "ready" && list?.isRunning && text.running,
      status === "ready" && shown.length === 0 && (this.filter ? text.noMatch : text.none),
      list && list.total > all.length && text.newest(all.length, list.total),
      context.readOnly && shown.length > 0 && text.valuesHidden,
    ].filter(Boolean);
    const table = () =>
      html`
        <nb-dialog .heading=${tableName} @nb-close=${() => this.tableName = undefined}>
          <nb-table .context=${context} .path=${this.path} .name=${tableName} .version=${this.version}></nb-table>
        </nb-dialog>
      `;
    return html`
      <div class="tools">
        <input type="search" aria-label=${text.filter} placeholder=${text.filter} @input=${this.#onFilter}>
        <button class="icon-button" aria-label=${text.refresh} title=${text.refresh} @click=${() => this.reload()}>
          ${icon(RefreshCw, 14)}
        </button>
      </div>
      <div class="scroller">
        ${this.renderFailure()}
        <ul>${repeat(shown, ({ name }) => name, (variable) => this.#row(variable))}</ul>
        ${list?.modules.length && !this.filter
          ? html`<p class="note modules">${text.modules} ${list.modules.join(", ")}</p>`
          : nothing}
        <div role="status">${notes.map((note) => html`<p class="note">${note}</p>`)}</div>
      </div>
      ${tableName === undefined ? nothing : table()}
    `;
  }

  #size({ shape, length, bytes }: Variable): string {
    if (length !== undefined) return variablesText(this.context.language).length(length);
    const extent = shape?.map((n) => n.toLocaleString("en")).join(" × ");
    return [extent, bytes !== undefined && formatSize(bytes)].filter(Boolean).join(" · ");
  }

  #row(variable: Variable): unknown {
    const { name, type, value } = variable;
    const isTable = this.#opensTable(variable);
    const detail = this.unfolded?.name === name ? this.unfolded : undefined;
    return html`
      <li>
        <button class="quiet row" aria-haspopup=${isTable ? "dialog" : nothing} title="${name}: ${type}"
          aria-expanded=${isTable ? nothing : detail !== undefined} @click=${() => this.#choose(variable)}>
          ${icon(isTable ? Table2 : detail ? ChevronDown : ChevronRight, 14)}
          <span class="line"><b>${name}</b> <small>${type}</small></span>
          <small>${this.#size(variable)}</small>
          ${value && !detail ? html`<span class="line code muted">${joinLines(value, Infinity)}</span>` : nothing}
        </button>
        ${detail ? this.#detail(detail) : nothing}
      </li>
    `;
  }

  #detail({ name, value, members = [], length = 0, memberCount = length, table }: VariableDetail): unknown {
    const parts = table?.columns.map(({ name, type }): Variable => ({ name: exactName(name), type })) ?? members;
    const more = parts.length > 0 ? (table?.columnCount ?? memberCount) - parts.length : 0;
    const part = ({ name, type, value }: Variable) =>
      html`
        <dt class="line muted" title="${name}: ${type}">${name}</dt>
        <dd class="line" title=${value ?? type}>${joinLines(value ?? type, Infinity)}</dd>
      `;
    return html`
      <div class="detail">
        ${value ? html`<pre class="code" tabindex="0" role="group" aria-label=${name}>${value}</pre>` : nothing}
        ${parts.length > 0 ? html`<dl class="members code">${parts.map(part)}</dl>` : nothing}
        ${more > 0 ? html`<small>${variablesText(this.context.language).more(more)}</small>` : nothing}
      </div>
    `;
  }
}
