/** Runs secretlint's recommended rules on a text. Loaded on first use, and only by a host or a command. */
import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import type { Span } from "./span.ts";

type Rule = (typeof rules)[number];

/** One lets a text switch the others off, and key_formats.ts stands in for the other. */
const LEFT_OUT = /-(?:filter-comments|aws)$/;

let found: Span[] = [];

/** The rules are called directly, since secretlint's own runner is asynchronous. With no file name, none reads a file. */
const scanners = rules.filter(({ meta }) => !LEFT_OUT.test(meta.id)).map((rule: Rule) => {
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
