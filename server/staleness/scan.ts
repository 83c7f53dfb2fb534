/** What a source says of names. It stands in for a cell that has not run, or that ran where nothing could watch. */
import type { SyntaxNode, Tree } from "@lezer/common";
import type { parser as pythonParser } from "@lezer/python";
import { childrenOf, rootOf } from "./python_tree.ts";

export interface Scan {
  /** Read before it is bound. */
  readonly reads: ReadonlySet<string>;
  readonly binds: ReadonlySet<string>;
  /** The variables that it plainly changes in place, and those that a call of its might. */
  readonly changes: ReadonlySet<string>;
  readonly mayChange: ReadonlySet<string>;
  /** The modules whose settings it seems to change. */
  readonly configures: ReadonlySet<string>;
  /** The text that binds a name to an import, a literal or a function, and so to the same value whenever it runs. */
  readonly constants: ReadonlyMap<string, string>;
  /** It may bind or change anything. */
  readonly isOpaque: boolean;
}

/** Hears what a scan passes, for those that want more of a source than its names. It has `code` without magics. */
export interface ScanListener {
  /** A line that begins with `%` or `!`, or all of a cell that begins with `%%` and is not Python. */
  magic(text: string): void;
  parsed(tree: Tree, code: string): void;
  /** A name that is read before the source binds it. */
  read(name: string, node: SyntaxNode): void;
  bound(name: string): void;
}

/** Parsing more would hold up a reply. */
const MAX_LENGTH = 200_000;
/** With `{2000,}` V8 would keep a way back at each character, and run out of stack on ten megabytes. */
const LONG_STRING = /(["'])[^"'\\\n]{2000}[^"'\\\n]*\1/g;
const WRAPPING_MAGIC = /^([ \t]*)(?:%%(?:time|timeit|capture|prun)\b.*|%(?:time|timeit|prun)\s+(?:-\w\s*\d*\s+)*)/gm;
const MAGIC_LINE = /^([ \t]*(?:[\w, ]+=[ \t]*)?)([!%].*|\?.*|[\w.]+\?\??[ \t]*)$/gm;
const HARMLESS_MAGIC = /^(?:[^%]|%%?(?:autoreload|bash|conda|html|javascript|load_ext|matplotlib|pip|sh|writefile)\b)/;
const EXPANDED_NAME = /(?<=[${])[A-Za-z_]\w*/g;
/** A last statement's result is shown, so that it is not used says nothing there. */
const CHANGING_METHOD = /^(add|append|clear|discard|extend|fit|insert|pop|remove|reverse|setdefault|sort|update)$/;
const SETTER = /^set|seed|^use$|^chdir$/;
const SHOWING_CALL = /^(display|len|print|repr|type)$/;
const COMPREHENSION = /ComprehensionExpression$/;
const NONE = new Set<string>();
const ANYTHING: Scan = {
  reads: NONE,
  binds: NONE,
  changes: NONE,
  mayChange: NONE,
  configures: NONE,
  constants: new Map(),
  isOpaque: true,
};

let parser: typeof pythonParser | undefined;

/** Has to have resolved before {@link scan} is called. */
export async function loadParser(): Promise<void> {
  parser ??= (await import("@lezer/python")).parser;
}

export function scan(source: string, listener?: ScanListener): Scan {
  const short = source.length > MAX_LENGTH ? source.replace(LONG_STRING, () => `"${crypto.randomUUID()}"`) : source;
  if (short.length > MAX_LENGTH) return ANYTHING;
  const scanner = new Scanner(short, listener);
  try {
    scanner.read();
  } catch (error) {
    if (error instanceof RangeError) return ANYTHING;
    throw error;
  }
  return scanner;
}

class Scanner implements Scan {
  readonly reads = new Set<string>();
  readonly binds = new Set<string>();
  readonly changes = new Set<string>();
  readonly mayChange = new Set<string>();
  readonly configures = new Set<string>();
  readonly constants = new Map<string, string>();
  isOpaque = false;
  readonly #listener?: ScanListener;
  #code: string;
  #locals: ReadonlySet<string> = NONE;
  #calls = 0;
  /** It calls or changes something that it has bound, which may be anything that it has read. */
  #handlesOwnNames = false;

  constructor(source: string, listener?: ScanListener) {
    this.#listener = listener;
    this.#code = source.replace(WRAPPING_MAGIC, "$1");
    if (this.#code.trimStart().startsWith("%%")) this.#code = this.#code.trimStart().replaceAll("\n", " ");
    this.#code = this.#code.replace(MAGIC_LINE, (_, start: string, magic: string) => {
      listener?.magic(magic);
      this.isOpaque ||= !HARMLESS_MAGIC.test(magic);
      return `${start}print(${magic.match(EXPANDED_NAME) ?? ""})`;
    });
  }

  read(): void {
    const tree = parser!.parse(this.#code);
    this.#listener?.parsed(tree, this.#code);
    const statements = childrenOf(tree.topNode);
    for (const statement of statements) this.#visit(statement, statement === statements.at(-1));
    if (this.#handlesOwnNames) { for (const name of this.reads) this.mayChange.add(name); }
    this.#code = "";
  }

  #text({ from, to }: SyntaxNode): string {
    return this.#code.slice(from, to);
  }

  #visitAll(nodes: readonly SyntaxNode[]): void {
    for (const node of nodes) this.#visit(node);
  }

  #visit(node: SyntaxNode, isLast = false): void {
    if (node.name === "VariableName") return this.#use(node);
    const children = childrenOf(node);
    switch (node.name) {
      case "AssignStatement":
      case "NamedExpression":
        return this.#assignment(node, children);
      case "UpdateStatement":
        this.#visitAll(children);
        this.#note(this.changes, rootOf(children[0], this.#code));
        return this.#target(children[0]);
      case "DeleteStatement":
        this.#visitAll(children);
        return children.forEach((child) => this.#target(child));
      case "ImportStatement":
        return this.#import(node, children);
      case "FunctionDefinition":
      case "ClassDefinition":
        return this.#definition(node, children);
      case "LambdaExpression":
        return this.#scoped(node.getChild("ParamList")?.getChildren("VariableName") ?? [], children);
      case "ForStatement": {
        const split = children.findIndex(({ name }) => name === "in");
        this.#visitAll(children.slice(split + 1).filter(({ name }) => name !== "Body"));
        children.slice(0, split).forEach((child) => this.#target(child));
        return this.#visitAll(children.filter(({ name }) => name === "Body"));
      }
      case "WithStatement":
      case "TryStatement":
      case "AsPattern":
        return children.forEach((child, at) =>
          children[at - 1]?.name === "as" ? this.#target(child) : this.#visit(child)
        );
      case "TypeDefinition":
        return this.#target(children[1]);
      case "ArgList":
        return this.#visitAll(children.filter((_, at) => children[at + 1]?.name !== "AssignOp"));
      case "CapturePattern":
        return this.#bind(this.#text(node));
      case "ExpressionStatement":
        if (children[0].name === "CallExpression") this.#command(children[0], isLast);
        return this.#visitAll(children);
      case "Decorator":
        this.#calls++;
        this.#visitAll(children.filter((child, at) => at === 1 || child.name === "ArgList"));
        return void this.#calls--;
      case "CallExpression":
        return this.#call(children);
      default:
        return COMPREHENSION.test(node.name)
          ? this.#scoped(loopVariables(children), children)
          : this.#visitAll(children);
    }
  }

  #use(node: SyntaxNode): void {
    const name = this.#text(node);
    if (this.#locals.has(name) || this.binds.has(name)) {
      return void (this.#handlesOwnNames ||= this.#calls > 0 && !this.constants.has(name));
    }
    this.reads.add(name);
    this.#listener?.read(name, node);
    if (this.#calls > 0) this.mayChange.add(name);
  }

  #bind(name: string, constant?: string): void {
    this.binds.add(name);
    this.#listener?.bound(name);
    if (constant === undefined) this.constants.delete(name);
    else this.constants.set(name, constant);
  }

  #note(names: Set<string>, name: string | undefined): void {
    if (name === undefined) return;
    if (!this.binds.has(name)) return void names.add(name);
    this.constants.delete(name);
    this.#handlesOwnNames = true;
  }

  #target(node: SyntaxNode, constant?: string): void {
    if (node.name === "VariableName") return this.#bind(this.#text(node), constant);
    if (node.name !== "MemberExpression") return childrenOf(node).forEach((child) => this.#target(child));
    this.#visit(node);
    this.#note(this.changes, rootOf(node, this.#code));
  }

  #assignment(node: SyntaxNode, children: readonly SyntaxNode[]): void {
    const split = children.findLastIndex(({ name }) => name === "AssignOp");
    if (split < 0) return;
    const value = children.slice(split + 1);
    this.#visitAll(value);
    const isLiteral = node.parent?.name === "Script" && value.length === 1 &&
      /^(Boolean|None|Number|String)$/.test(value[0].name);
    for (const target of children.slice(0, split).filter(({ name }) => name !== "TypeDef")) {
      this.#target(target, isLiteral ? this.#text(value[0]) : undefined);
    }
  }

  #import(node: SyntaxNode, children: readonly SyntaxNode[]): void {
    const split = children.findIndex(({ name }) => name === "import");
    const origin = this.#code.slice(node.from, children[split]?.to);
    for (const item of this.#text(node).slice(origin.length).replace(/#.*|[()\\]/g, "").split(",")) {
      const [path, alias] = item.trim().split(/\s+as\s+/);
      if (path === "*") this.isOpaque = true;
      else if (path) this.#bind(alias ?? path.split(".")[0], `${origin} ${path}`);
    }
  }

  #definition(node: SyntaxNode, children: readonly SyntaxNode[]): void {
    const name = node.getChild("VariableName");
    const parameters = node.getChild("ParamList");
    const defaults = parameters?.getChildren("AssignOp").flatMap(({ nextSibling }) => nextSibling ?? []) ?? [];
    this.#visitAll([...defaults, ...children.filter(({ name }) => name === "ArgList")]);
    const isPlain = parameters && defaults.length === 0 && node.parent?.name === "Script";
    if (name) this.#bind(this.#text(name), isPlain ? this.#text(node) : undefined);
  }

  #scoped(variables: readonly SyntaxNode[], children: readonly SyntaxNode[]): void {
    const outer = this.#locals;
    this.#locals = new Set([...outer, ...variables.map((node) => this.#text(node))]);
    this.#visitAll(children);
    this.#locals = outer;
  }

  #command(call: SyntaxNode, isLast: boolean): void {
    const callee = call.firstChild!;
    if (callee.name !== "MemberExpression") return;
    const method = this.#text(callee.lastChild!);
    if (SETTER.test(method)) this.#note(this.configures, rootOf(callee, this.#code));
    if (
      CHANGING_METHOD.test(method) || (!isLast && callee.firstChild!.name === "VariableName" && method.endsWith("_"))
    ) {
      this.#note(this.changes, rootOf(callee, this.#code));
    }
  }

  #call([callee, list]: readonly SyntaxNode[]): void {
    const name = callee.name === "VariableName" ? this.#text(callee) : "";
    this.isOpaque ||= name === "exec" || name === "globals";
    const items = list ? childrenOf(list) : [];
    const depth = SHOWING_CALL.test(name) ? 0 : 1;
    this.#calls += depth;
    this.#visit(callee);
    const values = items.filter((item, at) => {
      if (items[at + 1]?.name !== "AssignOp") return true;
      const [keyword, value] = [this.#text(item), items[at + 2]];
      if (this.#text(items[at + 1]) === ":=") return void this.#bind(keyword);
      if (keyword === "out") this.#note(this.changes, rootOf(value, this.#code));
      if (keyword === "inplace" && value && this.#text(value) !== "False") {
        this.#note(this.changes, rootOf(callee, this.#code));
      }
      return false;
    });
    this.#scoped(loopVariables(items), values);
    this.#calls -= depth;
  }
}

/** Of a comprehension: the names between each `for` and its `in`. */
function loopVariables(children: readonly SyntaxNode[]): SyntaxNode[] {
  let isTarget = false;
  const namesIn = (node: SyntaxNode): SyntaxNode[] =>
    node.name === "VariableName" ? [node] : childrenOf(node).flatMap(namesIn);
  return children.flatMap((child) => {
    isTarget = child.name === "for" || (isTarget && child.name !== "in");
    return isTarget ? namesIn(child) : [];
  });
}
