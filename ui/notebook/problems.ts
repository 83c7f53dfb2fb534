/// <reference lib="dom" />
/** What the host finds will break in a run from the top: a mark on each such cell, and a notice on opening. */
import { html } from "lit";
import { TriangleAlert } from "lucide";
import { packageFor } from "../../server/common/outputs/missing_module.ts";
import type { CellPlace, Problem } from "../../server/common/problems.ts";
import "../kit/common.ts";
import { icon } from "../kit/icon.ts";
import { defineText } from "../kit/text.ts";
import type { Cell } from "./model/cell.ts";
import type { Notice } from "./notices.ts";
import type { Session } from "./session.ts";

/** So that a name which is half typed is not yet called undefined. */
const PAUSE_MS = 700;
const MOST_LINES = 4;

const problemText = defineText({
  willBreak: ["A run from the top will break:", "从头运行将会出错："],
  outOfOrder: ["The saved outputs are not from one run from the top.", "已保存的输出并非来自一次从头到尾的运行。"],
  inCell: [(n: number, what: string) => `Cell ${n}: ${what}`, (n: number, what: string) => `第 ${n} 格：${what}`],
  more: [(n: number) => `and ${n} more, marked on their cells`, (n: number) => `另有 ${n} 处，已在单元格上标出`],
  goThere: ["Go there", "前往"],
  usedBy: [
    (name: string, via: string) => `${name}, which ${via}() uses,`,
    (name: string, via: string) => `${via}() 用到的 ${name}`,
  ],
  undefined: [(name: string) => `${name} is not defined`, (name: string) => `${name} 未定义`],
  definedBelow: [
    (name: string, n: number) => `${name} is only defined below, in cell ${n}`,
    (name: string, n: number) => `${name} 到下方第 ${n} 格才定义`,
  ],
  notInstalled: [(name: string) => `${name} is not installed`, (name: string) => `未安装 ${name}`],
  inPackage: [(name: string) => ` (package ${name})`, (name: string) => `（软件包 ${name}）`],
  noFile: [(name: string) => `There is no file “${name}”`, (name: string) => `找不到文件“${name}”`],
  nearby: [(path: string) => `, but there is “${path}”`, (path: string) => `，但有“${path}”`],
  ranEarlier: [(n: number) => `It did not run after cell ${n}`, (n: number) => `该格并非在第 ${n} 格之后运行`],
  why: ["Found by reading the code, without running it", "通过阅读代码发现，并未运行"],
});

export class Problems {
  readonly #session: Session;
  #all: readonly Problem[] = [];
  #python?: string;
  /** A notice that came later would move the cell in which the person is typing. */
  #hasNotice?: boolean;
  #checked = "";
  #asked = 0;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(session: Session, signal: AbortSignal) {
    this.#session = session;
    const { model } = session;
    model.listen(() => {
      if (this.#checked === this.#version) return;
      this.#checked = this.#version;
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#check(), PAUSE_MS);
    });
    // The person may have been away to install a package or to fetch a file.
    addEventListener("focus", () => this.#all.length > 0 && this.#check(), { signal });
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
    this.#checked = this.#version;
    this.#check();
  }

  get #version(): string {
    const { version, kernelVersion, api } = this.#session.model;
    return `${version} ${kernelVersion} ${api.connection}`;
  }

  async #check(): Promise<void> {
    const { model } = this.#session;
    if (model.problem || model.api.connection !== "online") return;
    const turn = ++this.#asked;
    // Whatever makes this fail, the stream reports.
    const found = await model.api.call("check_notebook", { path: model.path }).catch(() => undefined);
    if (!found || turn !== this.#asked) return;
    this.#hasNotice = found.problems.length > 0 && (this.#hasNotice ?? !this.#session.current?.isBeingTyped);
    if (found.problems.length + this.#all.length === 0) return;
    [this.#all, this.#python] = [found.problems, found.python];
    model.notify();
  }

  get #text(): ReturnType<typeof problemText> {
    return problemText(this.#session.frame.context.language);
  }

  #describe(problem: Problem): string {
    const text = this.#text;
    if (problem.kind === "order") return text.ranEarlier(numberOf(problem.above));
    if (problem.kind === "file") return text.noFile(problem.name) + (problem.nearby ? text.nearby(problem.nearby) : "");
    if (problem.kind === "import") {
      const found = packageFor(problem.name);
      return text.notInstalled(problem.name) + (found && !found.isGuess ? text.inPackage(found.name) : "");
    }
    const name = problem.via ? text.usedBy(problem.name, problem.via) : problem.name;
    return problem.definedIn ? text.definedBelow(name, numberOf(problem.definedIn)) : text.undefined(name);
  }

  marks({ id, isBusy }: Cell): unknown[] {
    if (isBusy) return [];
    return this.#all.filter(({ cell }) => cell.id === id).map((problem) => {
      const title = [this.#text.why, ...problem.kind === "import" ? [this.#python] : []].join("\n");
      return html`<span class="problem outdated" title=${title}>${icon(TriangleAlert, 12)}${
        this.#describe(problem)
      }</span>`;
    });
  }

  notices(): Notice[] {
    const [text, all] = [this.#text, this.#all];
    if (!this.#hasNotice) return [];
    const faults = all.filter(({ kind }) => kind !== "order");
    const lines = faults.slice(0, MOST_LINES).map((one) => text.inCell(numberOf(one.cell), this.#describe(one)));
    if (faults.length > MOST_LINES) lines.push(text.more(faults.length - MOST_LINES));
    const [message, ...rest] = [
      ...faults.length > 0 ? [text.willBreak, ...lines] : [],
      ...faults.length < all.length ? [text.outOfOrder] : [],
    ];
    const action = { label: text.goThere, run: () => this.#session.reveal([all[0].cell.id], "top") };
    return [{ id: "problems", kind: faults.length > 0 ? "warning" : "info", message, lines: rest, action }];
  }
}

const numberOf = ({ index }: CellPlace): number => index + 1;
