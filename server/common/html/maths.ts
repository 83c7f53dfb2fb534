import { type ChildNode, Element, isTag, isText, type ParentNode, Text } from "domhandler";
import { parseDocument } from "htmlparser2";
import { DEFINITION, type Formula, formulasInMarkdown, formulasInText, LABEL } from "./formulas.ts";
import { escapeHtml } from "./text.ts";
import type { Typesetter } from "./typeset.ts";

/** The sources of a notebook's Markdown cells. */
export interface NotebookProse {
  all: readonly string[];
  /** Those above what is being shown, unless they have been shown just before. */
  above?: readonly string[];
}

const UNTOUCHED_TAGS = new Set(["pre", "code", "math"]);
/** pandas sets these where its option `use_mathjax` is off. */
const UNTOUCHED_CLASS = /\b(?:mathjax|tex2jax)_ignore\b/;

/** Typesets one notebook's formulas. Macros last from one formula to the next, and a label holds in every cell. */
export class Maths {
  #typesetter?: Typesetter;
  #labelled = new Set<string>();
  #prose: NotebookProse;

  constructor(prose: NotebookProse = { all: [] }) {
    this.#prose = prose;
  }

  /** Replaces each formula in the text under `root`. MathJax is loaded only if there is one. */
  async typesetIn(root: ParentNode, prose: NotebookProse = this.#prose): Promise<void> {
    const runs = [...textRuns(root, false)];
    const own = runs.flatMap(({ formulas }) => formulas);
    if (own.length > 0) {
      const { Typesetter } = await import("./typeset.ts");
      this.#learn(this.#typesetter ??= new Typesetter(), prose, own);
    }
    const replacements = new Map<ChildNode, ChildNode[]>();
    for (const run of runs) {
      for (const node of run.nodes) replacements.set(node, []);
      replacements.set(run.nodes[0], this.#typesetRun(run));
    }
    for (const parent of new Set(runs.map((run) => run.parent))) {
      parent.children = parent.children.flatMap((child) => replacements.get(child) ?? child);
    }
  }

  /** A page shows only the cells in view, in any order, and a reference may come before its label. */
  #learn(typesetter: Typesetter, { all, above = [] }: NotebookProse, own: readonly Formula[]): void {
    const labelled = all.filter((source) => LABEL.test(source));
    const definitions = above.filter((source) => DEFINITION.test(source)).flatMap(formulasInMarkdown);
    const labels = [...labelled.filter((source) => !this.#labelled.has(source)).flatMap(formulasInMarkdown), ...own];
    for (const { tex, isDisplay } of definitions) if (DEFINITION.test(tex)) typesetter.learn(tex, isDisplay);
    for (const { tex, isDisplay } of labels) if (LABEL.test(tex)) typesetter.learn(tex, isDisplay);
    this.#labelled = new Set(labelled);
  }

  #typesetRun({ text, formulas, isData }: TextRun): ChildNode[] {
    const between = (from: number, to?: number): ChildNode[] => {
      const part = text.slice(from, to);
      return (isData ? part : part.replace(/\\([\\$])/g, "$1")).split(BREAK)
        .flatMap((line, index) => index > 0 ? [new Element("br", {}), new Text(line)] : [new Text(line)]);
    };
    return [
      ...formulas.flatMap((formula, index) => [
        ...between(formulas[index - 1]?.end ?? 0, formula.start),
        this.#typeset(formula, text.slice(formula.start, formula.end)),
      ]),
      ...between(formulas.at(-1)?.end ?? 0),
    ];
  }

  #typeset({ tex, isDisplay }: Formula, source: string): ChildNode {
    try {
      const { svg, mathml, isBlock } = this.#typesetter!.typeset(tex.replaceAll(BREAK, "\n"), isDisplay);
      const annotation = `<annotation encoding="application/x-tex">${escapeHtml(tex)}</annotation>`;
      const spoken =
        `<span class="sr-only"><math><semantics><mrow>${mathml}</mrow>${annotation}</semantics></math></span>`;
      const drawn = svg.replace("<svg", '<svg aria-hidden="true"');
      return parseDocument(`<span class="maths${isBlock ? " maths-block" : ""}">${drawn}${spoken}</span>`)
        .children[0];
    } catch (error) {
      const shown = new Text(source.replaceAll(BREAK, "\n"));
      return new Element("code", { class: "maths-error", title: (error as Error).message }, [shown]);
    }
  }
}

/** Stands for a `<br>`, which a formula may reach across. A browser shows this character in no text. */
const BREAK = "\0";

/** Neighbouring text nodes that hold a formula or an escape. */
interface TextRun {
  parent: ParentNode;
  nodes: ChildNode[];
  text: string;
  formulas: Formula[];
  /** In a data frame, whose strings are values: `a$b$c` and `\\host` stay as they are. */
  isData: boolean;
}

function* textRuns(parent: ParentNode, isData: boolean): Generator<TextRun> {
  let nodes: ChildNode[] = [];
  for (const child of [...parent.children, undefined]) {
    if (child && (!isTag(child) || child.name === "br")) {
      nodes.push(child);
      continue;
    }
    const text = nodes.map((node) => isText(node) ? node.data.replaceAll(BREAK, "") : isTag(node) ? BREAK : "").join(
      "",
    );
    if (/[$\\]/.test(text)) {
      yield { parent, nodes, text, formulas: formulasInText(text, isData), isData };
    }
    nodes = [];
    const classes = child?.attribs.class ?? "";
    if (!child || UNTOUCHED_TAGS.has(child.name) || UNTOUCHED_CLASS.test(classes)) continue;
    yield* textRuns(child, isData || /\bdataframe\b/.test(classes));
  }
}
