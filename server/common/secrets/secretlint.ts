/** Runs secretlint's recommended rules on a text. Loaded on first use, and only by a host or a command. */
import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import type { Span } from "./span.ts";

type Rule = (typeof rules)[number];

let found: Span[] = [];

/**
 * The rules are called directly. secretlint's own runner is asynchronous, and would let a text switch them off with a
 * comment. With no file name, no rule reads a file.
 */
const scanners = rules.filter(({ meta }) => meta.type === "scanner" && !meta.id.endsWith("-aws")).map((rule: Rule) => {
  const name = `${rule.meta.id.replace("@secretlint/secretlint-rule-", "")} credential`;
  const context = {
    createTranslator: () => () => undefined,
    report: ({ range: [start, end] }: { range: [number, number] }) => found.push({ start, end, name }),
  };
  return rule.create(context as unknown as Parameters<Rule["create"]>[0], {}).file!;
});

export function findBySecretlint(content: string): Span[] {
  found = [];
  for (const scan of scanners) scan({ content, ext: "" } as Parameters<typeof scan>[0]);
  return found;
}
