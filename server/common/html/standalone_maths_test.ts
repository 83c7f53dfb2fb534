import assert from "node:assert/strict";
import { withStandaloneMaths } from "./standalone_maths.ts";

const tex = String.raw;

Deno.test("withStandaloneMaths brings the macros that are used, and the numbers of references", () => {
  const above = [
    tex`$\def\R{x} \newcommand{\unused}{u}$`,
    tex`$$\renewcommand\R{\mathbb{R}} a \newcommand{\norm}[1]{\{#1\}_\R}$$`,
  ];
  const all = [...above, tex`\begin{align} a \tag{1} \label{a} \\ b \label{b} \tag{2} \end{align}`];
  for (
    const [markdown, expected = markdown] of [
      [tex`$\norm{v}$`, tex`$\renewcommand\R{\mathbb{R}}\newcommand{\norm}[1]{\{#1\}_\R}$` + "\n\n" + tex`$\norm{v}$`],
      [tex`By \eqref{b}, $\ref{a}$ and \eqref{c}`, tex`By (2), $1$ and \eqref{c}`],
      ["```text\n$\\R$ \\eqref{a}\n```"],
      [tex`$\Rightarrow$ C:\R`],
    ]
  ) assert.equal(withStandaloneMaths(markdown, all, above), expected);
});
