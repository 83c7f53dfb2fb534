import type { CardCell } from "../../server/common/card.ts";

type Arguments = Record<string, unknown>;

export const textOf = (value: unknown): string | undefined => typeof value === "string" ? value : undefined;

/** The code in a call's arguments, for a card that has none of the server's yet. */
export function writtenIn({ code, operations }: Arguments): CardCell[] {
  const edits: Arguments[] = Array.isArray(operations) ? operations.map(Object) : [];
  const signed = (sign: string, text: unknown): string => (textOf(text) ?? "").replace(/^(?=[^])/gm, sign);
  return [{ source: code }, ...edits].flatMap(({ source, oldText, newText }: Arguments) => {
    const diff = [signed("-", oldText), signed("+", newText)].filter(Boolean).join("\n");
    return diff || textOf(source) ? { source: textOf(source), diff, marks: [], outputs: [] } : [];
  });
}
