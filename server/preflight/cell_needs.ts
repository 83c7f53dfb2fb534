/** What one cell is sure to need when it runs, and what it may provide. Doubtful needs are left out. */
import type { SyntaxNode, Tree } from "@lezer/common";
import { childrenOf } from "../staleness/python_tree.ts";
import { scan, type ScanListener } from "../staleness/scan.ts";
import { type HiddenEffects, hiddenEffectsOf } from "./hidden_effects.ts";
import { argumentsOf, BUILDS_PATH, partsOf, type PathParts } from "./path_parts.ts";

export type PathUse =
  | { readonly kind: "assigned"; readonly name: string; readonly parts: PathParts }
  /** A path that is `passed` to some other function may be written by it. */
  | { readonly kind: "read" | "written" | "passed"; readonly parts: PathParts };

export interface FunctionSource {
  readonly parameters: readonly string[];
  /** As a source of its own. */
  readonly body: string;
}

export interface CellNeeds {
  readonly reads: readonly string[];
  readonly binds: readonly string[];
  /** The plain names that it is sure to call. */
  readonly calls: readonly string[];
  readonly functions: readonly (readonly [name: string, FunctionSource])[];
  readonly imports: readonly string[];
  /** In the order of the source. */
  readonly paths: readonly PathUse[];
  readonly hidden: HiddenEffects;
}

const WORD = /[\p{L}_][\p{L}\p{N}_]*/gu;
const CELL_MAGIC_LINE = /^\s*%%.*/;
const RUN_SCRIPT = /^%run[ \t]+(?:-i[ \t]+)?([\w./-]+\.(?:py|ipynb))(?:\s|$)/;
/** What is inside these may not run, or may be meant to fail. */
const GUARDS =
  /^(?:(?:If|While|Try|Match)Statement|FunctionDefinition|LambdaExpression|ConditionalExpression|MatchClause)$/;
const TOLERANT_WITH = /^with\b.*\b(?:suppress|raises)\b/;
const LOOP = /^(?:ForStatement|\w*ComprehensionExpression|ArgList)$/;
const READER =
  /(?:^|\.)(?:(?:read|scan)_(?:csv|excel|feather|fwf|hdf|ipc|json|ndjson|orc|parquet|pickle|sas|spss|stata|table|xml)|imread|loadtxt|genfromtxt|loadmat|ExcelFile)$|^(?:np|numpy|torch|joblib)\.load$|^Image\.open$|^os\.listdir$/;
/** These take a name in a database or on a cluster, or look along a search path. */
const READS_ELSEWHERE = /^(?:spark|ps|ks|wr|bpd|dbutils)\./;
const WRITER =
  /(?:^|\.)(?:(?:to|write|sink)_(?:csv|excel|feather|file|hdf|html|ipc|json|ndjson|netcdf|parquet|pickle|stata|table|zarr)|save\w*|dump|imwrite|imsave|tofile|makedirs|mkdir|rename|open|File|ZipFile|\w*Writer)$/;
const PATH_METHOD = /\.(?:(read)_(?:text|bytes)|write_(?:text|bytes)|touch)$/;
const PATH_KEYWORD = /^(?:f|fp|fname|io|source|uri|file(?:_?name|path\w*)?|path(?:_or_\w+)?)$/;
const TAKES_NO_PATH = /^(?:print|display|len)$|\.(?:exists|isfile|isdir|title|set_title|[xy]label)$/;

export function needsOf(source: string): CellNeeds {
  const reader = new NeedsReader();
  const { isOpaque } = scan(source, reader);
  return reader.finish(source, isOpaque);
}

class NeedsReader implements ScanListener {
  readonly #magics: string[] = [];
  readonly #reads: { name: string; isInLoop: boolean }[] = [];
  readonly #bindings = new Map<string, number>();
  /** Those that a function declares global, and so may bind at any time. */
  readonly #globals = new Set<string>();
  readonly #calls = new Set<string>();
  readonly #functions: [string, FunctionSource][] = [];
  readonly #imports = new Set<string>();
  readonly #paths: PathUse[] = [];
  #code?: string;
  #isMalformed = false;

  magic(text: string): void {
    this.#magics.push(text);
  }

  bound(name: string): void {
    this.#bindings.set(name, (this.#bindings.get(name) ?? 0) + 1);
  }

  read(name: string, node: SyntaxNode): void {
    // A statement of one word may be a magic without its percent sign.
    if (/^(?:ls|pwd|who|whos|history|clear|env)$/.test(name) && node.parent!.name === "ExpressionStatement") return;
    if (this.#isSure(node)) this.#reads.push({ name, isInLoop: ancestorsOf(node).some(({ name }) => LOOP.test(name)) });
  }

  parsed(tree: Tree, code: string): void {
    this.#code = code;
    tree.iterate({
      enter: ({ type, node }) => {
        if (type.isError) this.#isMalformed = true;
        else if (type.name === "CallExpression") this.#call(node);
        else if (type.name === "ImportStatement") this.#import(node);
        else if (type.name === "AssignStatement") this.#assignment(node);
        else if (type.name === "FunctionDefinition") this.#function(node);
        else if (type.name === "ScopeStatement") {
          for (const name of node.getChildren("VariableName")) {
            this.bound(this.#text(name));
            this.#globals.add(this.#text(name));
          }
        }
      },
    });
  }

  finish(source: string, isOpaque: boolean): CellNeeds {
    const isUnread = this.#code === undefined && isOpaque;
    const hidden = isUnread ? { names: true, modules: true, files: true } : hiddenEffectsOf(source, this.#magics);
    // The parser refuses some valid Python, so such a cell is only taken to define whatever it mentions.
    if (this.#isMalformed) {
      const paths: PathUse[] = [{ kind: "passed", parts: [source] }, ...this.#paths.filter(isWrite)];
      return { reads: [], binds: wordsIn(source), calls: [], functions: [], imports: [], paths, hidden };
    }
    // `%%capture name` and `%%bash --out name` bind, and `$NAME` in a command may be the shell's own.
    const binds = [...this.#bindings.keys(), ...wordsIn(CELL_MAGIC_LINE.exec(source)?.[0] ?? "")];
    const expanded = new Set(this.#magics.flatMap((magic) => magic.match(/(?<=[${])\w+/g) ?? []));
    const reads = this.#reads.filter(({ name, isInLoop }) =>
      !expanded.has(name) && !this.#globals.has(name) && !(isInLoop && this.#bindings.has(name))
    );
    const script = RUN_SCRIPT.exec(source.trimStart())?.[1];
    const paths: PathUse[] = [
      ...script ? [{ kind: "read", parts: [script] } as const] : [],
      ...this.#magics.filter((magic) => magic.startsWith("%%writefile")).map((magic): PathUse => (
        { kind: "passed", parts: [magic] }
      )),
      ...this.#paths.filter((use) => use.kind !== "assigned" || this.#bindings.get(use.name) === 1),
    ];
    const functions = this.#functions.filter(([name]) => this.#bindings.get(name) === 1);
    const [calls, imports] = [[...this.#calls], [...this.#imports]];
    return { reads: [...new Set(reads.map(({ name }) => name))], binds, calls, functions, imports, paths, hidden };
  }

  #text({ from, to }: SyntaxNode): string {
    return this.#code!.slice(from, to);
  }

  #isSure(node: SyntaxNode): boolean {
    let inner = node;
    for (const outer of ancestorsOf(node)) {
      const isCondition = /^(?:If|While|Match)Statement$/.test(outer.name) &&
        inner.from === outer.firstChild!.nextSibling!.from;
      const isShortCircuit = outer.name === "BinaryExpression" && /^(?:and|or)$/.test(inner.prevSibling?.name ?? "");
      const isMessage = outer.name === "AssertStatement" && inner.prevSibling?.name === ",";
      const isTolerated = outer.name === "WithStatement" && TOLERANT_WITH.test(this.#text(outer));
      if ((GUARDS.test(outer.name) && !isCondition) || isShortCircuit || isMessage || isTolerated) return false;
      inner = outer;
    }
    return true;
  }

  #import(node: SyntaxNode): void {
    if (!this.#isSure(node)) return;
    const text = this.#text(node).replace(/#.*|\\/g, "");
    const modules = /^from\s+(\S+)/.exec(text)?.slice(1) ?? text.replace(/^import|\sas\s+\w+/g, "").split(",");
    for (const module of modules) if (/^\s*\w[\w.]*\s*$/.test(module)) this.#imports.add(module.trim());
  }

  #assignment(node: SyntaxNode): void {
    const [target, operator, value, more] = childrenOf(node);
    if (node.parent!.name !== "Script" || target.name !== "VariableName" || operator?.name !== "AssignOp") return;
    const parts = more ? [] : partsOf(value, this.#code!);
    if (parts.some(Boolean)) this.#paths.push({ kind: "assigned", name: this.#text(target), parts });
  }

  #function(node: SyntaxNode): void {
    const [name, body] = [node.getChild("VariableName"), node.getChild("Body")];
    // Calling a generator or a coroutine runs none of it.
    if (!name || !body || node.parent!.name !== "Script" || /^async|\byield\b/.test(this.#text(node))) return;
    const parameters = node.getChild("ParamList")?.getChildren("VariableName").map((one) => this.#text(one)) ?? [];
    this.#functions.push([this.#text(name), { parameters, body: `for _ in _${this.#text(body)}` }]);
  }

  /** The first argument. Where all have keywords they may come in any order, so only its keyword tells the path. */
  #pathAmong(given: readonly SyntaxNode[]): SyntaxNode | undefined {
    if (given[1]?.name !== "AssignOp") return given[0];
    const at = given.findIndex((one, at) => given[at + 1]?.name === "AssignOp" && PATH_KEYWORD.test(this.#text(one)));
    return at < 0 ? undefined : given[at + 2];
  }

  #call(node: SyntaxNode): void {
    const [code, calleeNode, given] = [this.#code!, node.firstChild!, argumentsOf(node)];
    const callee = code.slice(Math.max(calleeNode.from, calleeNode.to - 100), calleeNode.to);
    if (calleeNode.name === "VariableName" && this.#isSure(node)) this.#calls.add(callee);
    if (BUILDS_PATH.test(callee) || TAKES_NO_PATH.test(callee)) return;
    const method = PATH_METHOD.exec(callee);
    const subject = method ? calleeNode.firstChild! : this.#pathAmong(given);
    const options = given.slice(1).map((one) => code.slice(one.from, Math.min(one.to, one.from + 20))).join(" ");
    const opensToRead = callee === "open" && /^(?:["']r[bt]?["']|$|(?!.*\bmode\b)\w+ =)/.test(options);
    if (method?.[1] || opensToRead || (READER.test(callee) && !READS_ELSEWHERE.test(callee))) {
      if (this.#isSure(node)) this.#paths.push({ kind: "read", parts: partsOf(subject, code) });
      return;
    }
    // A writer may have any name for its path.
    const first = subject ?? given[2];
    if (first && (method || WRITER.test(callee))) {
      // These take the object first, and the path second.
      const path = /^(?:torch\.save|\w+\.dump|pq\.write_table)$/.test(callee) ? given[1] : first;
      // `path.open("w")` has only the mode among its arguments.
      const isOwn = callee.endsWith(".open") && /^["'][rwaxbt+]+["']$/.test(this.#text(first));
      // An open file has been counted where it was opened.
      if (!/^(?:json|pickle|yaml)\.dump$/.test(callee)) {
        this.#paths.push({ kind: "written", parts: partsOf(isOwn ? calleeNode.firstChild! : path, code) });
      }
    }
    for (const one of given) {
      const parts = partsOf(one, code);
      if (parts.some(Boolean)) this.#paths.push({ kind: "passed", parts });
    }
  }
}

const isWrite = ({ kind }: PathUse): boolean => kind === "written";

function wordsIn(text: string): string[] {
  return [...new Set(text.match(WORD))];
}

function ancestorsOf(node: SyntaxNode): SyntaxNode[] {
  const ancestors = [];
  for (let outer = node.parent; outer; outer = outer.parent) ancestors.push(outer);
  return ancestors;
}
