/** Python's syntax tree, for those that read a source which has not run. */
import type { SyntaxNode } from "@lezer/common";

export function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const children = [];
  for (let child = node.firstChild; child; child = child.nextSibling) {
    if (child.name !== "Comment") children.push(child);
  }
  return children;
}

/** The variable that `a.b[c].d` begins with. What a call gives is taken to be a new object. */
export function rootOf(node: SyntaxNode | null, code: string): string | undefined {
  while (node?.name === "MemberExpression") node = node.firstChild;
  return node?.name === "VariableName" ? code.slice(node.from, node.to) : undefined;
}
