/** Reads a path from an expression, as far as literals and variables tell it. */
import type { SyntaxNode } from "@lezer/common";
import { childrenOf } from "../staleness/python_tree.ts";

/** Text, a variable's value, or null for what only running tells. */
export type PathParts = readonly (string | { readonly name: string } | null)[];

/** Stands for an unknown part. No path has this character. */
export const UNKNOWN = "\0";
export const BUILDS_PATH = /^(?:(?:pathlib\.)?Path|(?:os\.)?path\.join|str)$/;
const STRING = /^([a-z]*)("""|'''|"|')(.*)\2$/is;
const MAX_LENGTH = 2_000;
/** A later absolute part replaces what is before it, so this is not a plain slash. */
const JOIN = "\x01";

export function argumentsOf(call: SyntaxNode): SyntaxNode[] {
  const list = call.getChild("ArgList");
  return list ? childrenOf(list).filter(({ name }) => !["(", ")", ","].includes(name)) : [];
}

export function partsOf(node: SyntaxNode | undefined, code: string): PathParts {
  if (!node || node.to - node.from > MAX_LENGTH) return [null];
  const textOf = ({ from, to }: SyntaxNode): string => code.slice(from, to);
  const joined = (nodes: SyntaxNode[]): PathParts => nodes.flatMap((one) => [JOIN, ...partsOf(one, code)]).slice(1);
  switch (node.name) {
    case "VariableName":
      return [{ name: textOf(node) }];
    case "String": {
      const [, prefix = "", , text] = STRING.exec(textOf(node)) ?? [];
      if (/r/i.test(prefix) || !text?.replaceAll("\\\\", "").includes("\\")) {
        return [/r/i.test(prefix) ? text : text?.replaceAll("\\\\", "\\") ?? null];
      }
      return [null];
    }
    case "FormatString":
      return formatted(node, code);
    case "BinaryExpression": {
      const [left, operator, right] = childrenOf(node);
      if (textOf(operator) === "/") return joined([left, right]);
      return textOf(operator) === "+" ? [...partsOf(left, code), ...partsOf(right, code)] : [null];
    }
    case "ParenthesizedExpression":
      return partsOf(childrenOf(node)[1], code);
    case "CallExpression":
      return BUILDS_PATH.test(textOf(node.firstChild!)) ? joined(argumentsOf(node)) : [null];
    default:
      return [null];
  }
}

function formatted(node: SyntaxNode, code: string): PathParts {
  const [, prefix, quote] = STRING.exec(code.slice(node.from, node.to)) ?? [];
  if (!quote) return [null];
  const literal = (from: number, to: number) => /[\\{}]/.test(code.slice(from, to)) ? null : code.slice(from, to);
  let at = node.from + prefix.length + quote.length;
  const parts = node.getChildren("FormatReplacement").flatMap((field) => {
    const inner = childrenOf(field);
    const pair = [literal(at, field.from), ...inner.length === 3 ? partsOf(inner[1], code) : [null]];
    at = field.to;
    return pair;
  });
  return [...parts, literal(at, node.to - quote.length)];
}

/** The text, with {@link UNKNOWN} where a part is. */
export function spell(parts: PathParts, variables: ReadonlyMap<string, string>): string {
  const text = parts.map((part) => typeof part === "string" ? part : (part && variables.get(part.name)) ?? UNKNOWN);
  const path = text.join("").split(JOIN).reduce((start, next) =>
    next.startsWith("/") || start === "" ? next : `${start.replace(/\/$/, "")}/${next}`
  );
  return path.length > MAX_LENGTH ? UNKNOWN : path;
}
