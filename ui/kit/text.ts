import type { Language } from "./context.ts";

type Phrase = string | ((...values: never[]) => string);
type Table = Record<string, readonly [english: Phrase, chinese: Phrase]>;
type Strings<T extends Table> = { readonly [Key in keyof T]: T[Key][0] };

/** Keeps each phrase beside its translation, so that neither can be added without the other. */
export function defineText<T extends Table>(table: T): (language: Language) => Strings<T> {
  const column = (index: 0 | 1) =>
    Object.fromEntries(Object.entries(table).map(([key, pair]) => [key, pair[index]])) as Strings<T>;
  const strings = { en: column(0), zh: column(1) };
  return (language) => strings[language];
}
