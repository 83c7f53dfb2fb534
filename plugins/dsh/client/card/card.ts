/// <reference lib="dom" />
import { html, nothing } from "lit";
import { state } from "lit/decorators.js";
import { NotebookText, PanelRightOpen, Server } from "lucide";
import { icon } from "../../../../ui/kit/icon.ts";
import { NOTEBOOK_ENDING } from "../../../../ui/shell/paths.ts";
import { fullPath, publicPart } from "../../address.ts";
import {
  type CardCell,
  cellsOf,
  CHART_SUMMARY,
  errorOf,
  FIGURE_CAPTION,
  outcomeOf,
  partsOf,
  staleIn,
  verdictOf,
} from "../../replies/notebook.ts";
import { fileUrlOf } from "../routes.ts";
import { toolTitles } from "../text.ts";
import { CallCard, textsAmong } from "./call_card.ts";
import { editsOf, namedBy, type NamedCell, readNamed } from "./named_cells.ts";
import { byRev, findRest, type Found, type Place } from "./sources.ts";

const FIRST_SHOWN = 4;

/** A notebook tool's call in the conversation. All that it shows is text, or an image that the host wrote. */
export class ToolCard extends CallCard {
  @state()
  private accessor lostFigures: readonly string[] = [];
  @state()
  private accessor namedCells: readonly NamedCell[] = [];

  #cells: CardCell[] = [];
  #sources = byRev([]);
  #lookedUp?: string;
  readonly #found = new Map<string, Found>();

  /** DSH keeps no `meta` for a call that failed or has yet to end. */
  get #place(): Place {
    return this.block.meta ?? {
      rootKey: this.page.rootOf(this.props.sessionId)?.key,
      path: textsAmong(fullPath(this.args)).find((path) => NOTEBOOK_ENDING.test(path)),
    };
  }

  /** The code that the call itself holds. */
  get #written(): string[] {
    const { code, input } = this.args;
    return textsAmong(code, input, ...editsOf(this.args).map(({ source }) => source));
  }

  protected override takeReply(toolName: string): void {
    this.#cells = this.block.isError ? [] : cellsOf(toolName, this.reply);
    if (this.#cells.length > 0) this.#sources = byRev(this.#written);
  }

  override updated(): void {
    const { meta: { rootKey, path } = {}, time } = this.block;
    if (rootKey && path && time) this.page.noteCall({ rootKey, path }, time);
    if (!this.block.content) void this.#lookUpNamedCells();
  }

  async #lookUpNamedCells(): Promise<void> {
    const { rootKey, path } = this.#place;
    const named = namedBy(this.props.toolName, this.args);
    const question = JSON.stringify([rootKey, path, named]);
    if (!rootKey || !path || named.length === 0 || question === this.#lookedUp) return;
    this.#lookedUp = question;
    const cells = await readNamed(named, { rootKey, path });
    if (question === this.#lookedUp) this.namedCells = cells;
  }

  override firstUpdated(): void {
    if (!this.block.content && !this.page.state) void this.page.refresh();
  }

  override render(): unknown {
    const { text, page, args, block: { content }, props: { toolName } } = this;
    const { path } = this.#place;
    const isVerifying = toolName === "verify_notebook";
    const outcome = isVerifying ? verdictOf(this.reply) : outcomeOf(this.reply);
    const titles: Record<string, string> = toolTitles(page.language);
    const first = this.#cells.find(({ marks }) => !marks.includes("deleted"));
    const head = {
      picture: toolName!.includes("_server") ? Server : NotebookText,
      title: titles[toolName!],
      subject: path ?? textsAmong(fullPath(args), args.url ? publicPart(args.url) : args.server)[0],
      marks: [this.outcomeMark(outcome), args.dryRun ? html`<span class="mark">${text.preview}</span>` : nothing],
      opener: this.#opener(text.openNotebook(path ?? ""), first?.id, text.open),
    };
    const hasNews = outcome === "differs" || toolName === "export_notebook" ||
      (this.#cells.length > 0 && toolName !== "read_notebook");
    return this.frame(head, !content || hasNews, () => this.#body());
  }

  #opener(name: string, cellId?: string, label?: string): unknown {
    const { rootKey, path } = this.#place;
    if (!rootKey || !path) return nothing;
    const open = () => this.page.update({ dock: { target: { rootKey, path, cellId } } });
    return html`
      <button class="open" aria-label=${name} title=${name} @click=${open}>${label}${icon(PanelRightOpen, 14)}</button>
    `;
  }

  #body(): unknown {
    if (!this.block.content) return this.#upcoming();
    if (this.#cells.length === 0) return this.withReply();
    return this.withReply([this.#few(this.#cells, (cell) => this.#cell(cell), isStriking), this.#stale()]);
  }

  #stale(): unknown {
    const { text } = this;
    const cells = staleIn(this.reply).map(({ id, index }) =>
      this.#opener(text.openCell(index + 1), id, text.cell(index + 1))
    );
    if (cells.length === 0) return nothing;
    return html`<section class="stale"><span class="muted">${text.nowStale}</span>${cells}</section>`;
  }

  /** DSH may be asking whether to allow this call, so the person needs to see what it would run. */
  #upcoming(): unknown {
    const { text } = this;
    const named = ({ id, index, source }: NamedCell): unknown =>
      html`
        <section>
          <div class="heading">
            <span class="muted">${text.cell(index + 1)}</span>${this.#opener(text.openCell(index + 1), id)}
          </div>
          ${code(source)}
        </section>
      `;
    const signed = (sign: string, value: unknown): string[] =>
      textsAmong(value).flatMap((lines) => lines.split("\n")).map((line) => sign + line);
    const replacements = editsOf(this.args).filter(({ op }) => op === "replace")
      .map(({ oldText, newText }) => [...signed("-", oldText), ...signed("+", newText)])
      .filter((lines) => lines.length > 0).map(diff);
    const own = [...replacements, ...this.#written.map((source) => code(source))];
    const caveat = this.args.stale ? html`<section class="stale muted">${text.onlyNeeded}</section>` : nothing;
    return [caveat, this.#few(this.namedCells, named), own.map((part) => html`<section>${part}</section>`)];
  }

  /** The last cell, where a run ends, and the first of the others. Those that `comesFirst` picks go before the rest. */
  #few<Cell>(cells: readonly Cell[], draw: (cell: Cell) => unknown, comesFirst?: (cell: Cell) => boolean): unknown[] {
    const hidden = cells.length - FIRST_SHOWN;
    if (this.showsAll || hidden <= 0) return cells.map(draw);
    const others = cells.slice(0, -1);
    const chosen = [...new Set([...comesFirst ? others.filter(comesFirst) : [], ...others])].slice(0, FIRST_SHOWN - 1);
    return [...others.filter((cell) => chosen.includes(cell)).map(draw), this.moreButton(hidden), draw(cells.at(-1)!)];
  }

  #cell(cell: CardCell): unknown {
    const { text, page } = this;
    const { id, index, marks, output, figures } = cell;
    const { source, outputs } = this.#restOf(cell);
    const isDrawn = (line: string) =>
      (figures[0] && FIGURE_CAPTION.test(line)) || (outputs && CHART_SUMMARY.test(line));
    const parts = partsOf(output.filter((line) => !isDrawn(line)));
    const error = errorOf(cell);
    const canOpen = id && !marks.includes("deleted") && !this.args.dryRun;
    return html`
      <section>
        <div class="heading">
          <span class="muted">${id ? text.cell(index! + 1) : text.scratch}</span>
          ${marks.map((mark) => this.mark(mark))} ${canOpen ? this.#opener(text.openCell(index! + 1), id) : nothing}
        </div>
        ${cell.diff.length > 0 ? diff(cell.diff) : code(source ?? cell.source.join("\n"))}
        ${error ? html`<pre class="danger">${error}</pre>` : nothing}
        ${parts.map((part) => "rows" in part ? table(part.rows) : html`<pre tabindex="0">${part.text}</pre>`)}
        ${figures.map((path) => this.#figure(path))}
        ${outputs && html`<nb-charts .outputs=${outputs} .theme=${page.theme} .language=${page.language}></nb-charts>`}
      </section>
    `;
  }

  /** Only cells that are shown are looked for, and each once. */
  #restOf(cell: CardCell): Found {
    if (!cell.id) return { source: textsAmong(this.args.code)[0] };
    if (!this.#found.has(cell.id) && !cell.marks.includes("deleted")) {
      const source = this.#sources.get(cell.rev);
      this.#found.set(cell.id, { source });
      void findRest(cell, source, this.#place).then((found) => {
        this.#found.set(cell.id!, found);
        this.requestUpdate();
      });
    }
    return this.#found.get(cell.id) ?? {};
  }

  #figure(path: string): unknown {
    if (this.lostFigures.includes(path)) return html`<span class="muted">${this.text.figureGone}</span>`;
    return html`
      <img alt=${this.text.figure} loading="lazy" src=${fileUrlOf(this.#place.rootKey!, path)}
        @error=${() => this.lostFigures = [...this.lostFigures, path]}>
    `;
  }
}

function isStriking({ figures, marks, output }: CardCell): boolean {
  return figures.length > 0 || marks.includes("failed") || output.some((line) => CHART_SUMMARY.test(line));
}

function code(source?: string): unknown {
  return source?.trim() ? html`<pre class="code" tabindex="0">${source.trimEnd()}</pre>` : nothing;
}

function diff(lines: readonly string[]): unknown {
  const shown = lines.map((line) => {
    if (line.startsWith("+")) return html`<ins>${line}</ins>`;
    if (line.startsWith("-")) return html`<del>${line}</del>`;
    return html`<span class=${line.startsWith(" ") ? "" : "muted"}>${line}</span>`;
  });
  return html`<pre class="code diff" tabindex="0">${shown}</pre>`;
}

function table([head, ...body]: string[][]): unknown {
  const heads = head.map((text) => html`<th>${text}</th>`);
  const rows = body.map((row) => html`<tr>${row.map((text) => html`<td>${text}</td>`)}</tr>`);
  return html`
    <div class="table" tabindex="0">
      <table>
        <thead>
          <tr>${heads}</tr>
        </thead>
        <tbody>${rows}</tbody>
      </table>
    </div>
  `;
}
