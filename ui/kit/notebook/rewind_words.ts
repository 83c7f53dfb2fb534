/** Words a rewind, a discard or a resume for a person, in the panel and on a card. */
import type { Moment, Rewound } from "../../../server/common/rewound.ts";
import type { Language } from "../context.ts";
import { rewindText } from "./rewind_text.ts";

const MOST_NAMES = 12;

export interface Wording {
  readonly language: Language;
  /** From 1, or 0 for a cell that is gone. `index` is where the host had it. */
  numberOf(cellId: string, index?: number): number;
}

export function listed(language: Language, names: readonly string[]): string {
  const more = names.length > MOST_NAMES ? [rewindText(language).more(names.length - MOST_NAMES)] : [];
  return [...names.slice(0, MOST_NAMES), ...more].join(", ");
}

export function describeMoment({ language, numberOf }: Wording, { kind, cellId, index }: Moment): string {
  const [text, number] = [rewindText(language), cellId === undefined ? 0 : numberOf(cellId, index)];
  if (number > 0) return text.numberedCell(number);
  return text[kind === "rewind" ? "earlierRewind" : kind === "discarded" ? "scratch" : kind];
}

export function outcomeLines(
  { language, numberOf }: Wording,
  { to, restored, removed, lost, files }: Rewound,
): string[] {
  const text = rewindText(language);
  const say = (sentence: (names: string) => string, names: readonly string[]): string =>
    names.length > 0 ? sentence(listed(language, names)) : "";
  const lostNames = lost.map(({ name, cell }) => {
    const number = cell ? numberOf(cell.id, cell.index) : 0;
    return number > 0 ? text.madeBy(name, number) : name;
  });
  const done = `${say(text.restored, restored)} ${say(text.removed, removed)}`.trim() ||
    (lost.length === 0 && text.unchanged);
  return [to.kind !== "discarded" && done || "", say(text.lost, lostNames), say(text.files, files)].filter(Boolean);
}
