import assert from "node:assert/strict";
import { typeset } from "./typeset.ts";

Deno.test("typeset writes styled letters as their own characters", () => {
  const mathml = typeset("\\mathbb{R}\\mathbb{E}\\mathbf{x}\\mathcal{L}\\mathbf{1}", false, {})!;
  assert.match(mathml.replace(/<[^<>]*>/g, ""), /^ℝ𝔼𝐱ℒ𝟏/u);
});

Deno.test("typeset lets a macro be defined again", () => {
  const macros = {};
  typeset("\\newcommand{\\R}{1}", false, macros);
  typeset("\\newcommand{\\R}{2}", false, macros);
  assert.match(typeset("\\R", false, macros)!, /<mn>2<\/mn>/);
});
