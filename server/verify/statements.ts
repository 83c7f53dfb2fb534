/** Reads from a Python cell's source what its statements may use and change. In doubt, it says that they do. */
import { childrenOf, rootOf } from "../staleness/python_tree.ts";
import type { parser as Parser } from "@lezer/python";

type SyntaxNode = ReturnType<typeof Parser.parse>["topNode"];

/** These stand among the names of variables: all that is outside the kernel, and anything at all. */
export const [OUTSIDE, EVERYTHING] = ["<outside>", "<everything>"];

export interface Call {
  /** The variable that the callee is, or belongs to. */
  readonly root?: string;
  /** Such as `np.random.seed`. */
  readonly callee: string;
  readonly arguments: readonly string[];
  /** Its result is not used, so it was made for its effect. */
  readonly isStatement: boolean;
}

export interface Statement {
  /** An alias is `a = b`. A lambda that is given a name is a function. */
  readonly kind: "import" | "function" | "class" | "alias" | "other";
  /** From 1. */
  readonly lastLine: number;
  readonly reads: Set<string>;
  readonly binds: Set<string>;
  /** In place, or as globals from within a definition. */
  readonly changes: Set<string>;
  readonly calls: Call[];
}

/** Magics that only wrap Python, or set how figures are drawn. */
const TRANSPARENT_MAGIC = /^(\s*)%%?(?:time(?:it)?(?: +-[nr] ?\d+)*|capture *$|matplotlib\b.*)[ \t]*/gm;
const MARKUP_CELL = /^\s*%%(?:html|markdown|latex|svg|javascript|js)\b/i;
const SHELL_OR_MAGIC = /^([ \t]*(?:[\w, ]+= *)?)(!|%(?=[a-z]))(.*)/gm;
const SHELL_CELL = /^\s*%%(?:bash|sh|script|writefile)\b/;

const WRITING_FUNCTION = new RegExp(
  "^(?:shutil|subprocess)\\.|^os\\.(?:replace|exec|spawn)|(?:^|\\.)(?:" +
    "to_(?:csv|excel|parquet|pickle|sql|feather|hdf|json|netcdf|zarr|file|gbq)$|dump$|run$|" +
    "(?:im|url)?(?:write|save|retrieve)|sink_|export|remove|delete|unlink|rm(?:dir|tree)|mkdir|makedirs|touch|" +
    "system|[Pp]open|(?:post|put|patch)(?:_|$)|send|upload|download|publish|push|commit|execute|drop_table|deploy|kill)",
);
const READING_FUNCTION = /(?:^|\.)(?:open|(?:im)?read|load|scan_|glob|listdir|exists|connect|query)\w*$/;
const OPAQUE_FUNCTION = /^(?:exec|eval|globals|locals|vars|get_ipython|os\.chdir|sys\.path\.\w+)$/;
const WRITING_MODE = /[(,=]\s*["'](?:[wax][bt+]*|r[bt]?\+[bt]?)["']/;
const FILE_NAME = /\w\.[a-z]\w{1,7}["']+$/i;

/** Puts calls that have the same reach in the place of magics and shell commands. Lines keep their numbers. */
function asPython(source: string): string {
  if (MARKUP_CELL.test(source)) return "";
  if (SHELL_CELL.test(source)) return "system()";
  const plain = source.replace(TRANSPARENT_MAGIC, "$1");
  if (/^\s*%%/.test(plain)) return "system(exec())";
  return plain.replace(
    SHELL_OR_MAGIC,
    (_, start, sign, command) => start + (sign === "%" || /\binstall\b/.test(command) ? "system(exec())" : "system()"),
  );
}

class StatementReader {
  readonly #code: string;
  readonly #statement: Statement;
  /** The variables of comprehensions and lambdas, which hide others of their names. */
  #hidden: ReadonlySet<string> = new Set();

  constructor(code: string, statement: Statement) {
    this.#code = code;
    this.#statement = statement;
  }

  read(node: SyntaxNode): void {
    const { reads, binds, changes } = this.#statement;
    const children = childrenOf(node);
    const indexOf = (name: string): number => children.findLastIndex((child) => child.name === name);
    const assignFrom = (from: number, to: number): void => {
      const [targets, values] = [children.slice(from, to), children.slice(to)];
      const isLoop = node.name === "ForStatement";
      for (const value of isLoop ? values.filter(({ name }) => name !== "Body") : values) this.read(value);
      for (const target of targets) this.#assign(target);
      if (isLoop) { for (const body of node.getChildren("Body")) this.read(body); }
    };
    switch (node.name) {
      case "VariableName": {
        const name = this.#text(node);
        const isKeyword = node.parent?.name === "ArgList" && node.nextSibling?.name === "AssignOp";
        if (node.prevSibling?.name === "as") binds.add(name);
        else if (!isKeyword && !binds.has(name) && !this.#hidden.has(name)) reads.add(name);
        return;
      }
      case "ImportStatement":
        return children.slice(indexOf("import") + 1).forEach((child) => {
          if (child.name === "*") changes.add(EVERYTHING);
          else if (child.name === "VariableName" && child.prevSibling?.name !== ".") binds.add(this.#text(child));
        });
      case "AssignStatement":
      case "NamedExpression":
        return assignFrom(0, Math.max(0, indexOf("AssignOp")));
      case "ForStatement":
        return assignFrom(0, Math.max(0, indexOf("in")));
      case "UpdateStatement":
      case "DeleteStatement":
      case "ScopeStatement":
        for (const target of node.name === "UpdateStatement" ? children.slice(0, 1) : children) this.#change(target);
        break;
      case "FunctionDefinition":
      case "ClassDefinition":
        for (const name of node.getChildren("VariableName")) binds.add(this.#text(name));
        break;
      case "CallExpression":
        this.#call(node);
        break;
      case "String":
      case "FormatString":
        if (FILE_NAME.test(this.#text(node).slice(-20))) reads.add(OUTSIDE);
    }
    const outer = this.#hidden;
    const own = /Comprehension|ArgList/.test(node.name)
      ? children.slice(Math.max(0, indexOf("for")), Math.max(0, indexOf("in")))
      : node.getChild("ParamList")?.getChildren("VariableName").filter((one) => one.prevSibling?.name !== "AssignOp");
    if (own?.length) this.#hidden = new Set([...outer, ...own.map((one) => this.#text(one))]);
    for (const child of children) this.read(child);
    this.#hidden = outer;
  }

  #assign(target: SyntaxNode): void {
    if (target.name === "VariableName") this.#statement.binds.add(this.#text(target));
    else if (target.name === "MemberExpression") {
      this.#change(target);
      this.read(target);
    } else if (target.name !== "TypeDef") childrenOf(target).forEach((child) => this.#assign(child));
  }

  #change(target: SyntaxNode): void {
    const root = this.#rootOf(target);
    if (root) this.#statement.changes.add(root);
  }

  #call(node: SyntaxNode): void {
    const { reads, changes, calls } = this.#statement;
    const [target, list] = [node.firstChild!, node.lastChild!];
    const callee = this.#text(target);
    const opensToWrite = /\bopen$/.test(callee) && WRITING_MODE.test(this.#text(list));
    if (opensToWrite || WRITING_FUNCTION.test(callee)) changes.add(OUTSIDE);
    if (READING_FUNCTION.test(callee)) reads.add(OUTSIDE);
    if (OPAQUE_FUNCTION.test(callee)) { for (const names of [reads, changes]) names.add(EVERYTHING); }
    calls.push({
      root: this.#rootOf(target),
      callee,
      arguments: childrenOf(list).flatMap((child) =>
        child.nextSibling?.name !== "AssignOp" && this.#rootOf(child) || []
      ),
      isStatement: node.parent?.name === "ExpressionStatement",
    });
  }

  #rootOf(node: SyntaxNode): string | undefined {
    const root = rootOf(node, this.#code);
    return root !== undefined && this.#hidden.has(root) ? undefined : root;
  }

  #text({ from, to }: SyntaxNode): string {
    return this.#code.slice(from, to);
  }
}

function kindOf(node: SyntaxNode): Statement["kind"] {
  const last = node.lastChild?.name;
  if (node.name === "DecoratedStatement") return kindOf(node.lastChild!);
  if (node.name === "ImportStatement") return "import";
  if (node.name === "ClassDefinition") return "class";
  if (node.name === "FunctionDefinition") return "function";
  if (node.name !== "AssignStatement" || childrenOf(node).length !== 3 || node.firstChild!.name !== "VariableName") {
    return "other";
  }
  return last === "LambdaExpression" ? "function" : last === "VariableName" ? "alias" : "other";
}

export const isDefinition = ({ kind }: Statement): boolean => kind === "function" || kind === "class";

/** The parser goes on past a syntax error, so even such a cell says what it was meant to define. */
export function statementsOf(source: string, parser: typeof Parser): Statement[] {
  const code = asPython(source);
  let [counted, lastLine] = [0, 1];
  return childrenOf(parser.parse(code).topNode).map((node) => {
    const end = node.from + code.slice(node.from, node.to).trimEnd().length;
    for (; counted < end; counted++) if (code[counted] === "\n") lastLine++;
    const kind = kindOf(node);
    const statement: Statement = { kind, lastLine, reads: new Set(), binds: new Set(), changes: new Set(), calls: [] };
    new StatementReader(code, statement).read(node);
    if (!isDefinition(statement)) return statement;
    // The first name is the definition's own. The others are local to it, and so are changes to them.
    const [name, ...locals] = statement.binds;
    return {
      ...statement,
      binds: new Set([name]),
      calls: statement.calls.filter(({ root }) => !locals.includes(root!)),
    };
  });
}
