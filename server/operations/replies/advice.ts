/** Keeps an agent from being told to use a tool that it does not have. */

/** `withheld` holds tools' names. One that is part of a path, or is quoted, does not count. */
export function namesAny(text: string, withheld: ReadonlySet<string>): boolean {
  return (text.match(/(?<![\w"./-])[a-z]+(?:_[a-z]+)+(?![\w"/-]|\.\w)/g) ?? []).some((word) => withheld.has(word));
}

/** The text without its sentences that name a withheld tool. It is for notebench's own words, and not a user's. */
export function withoutAdviceOn(withheld: ReadonlySet<string>, text: string): string {
  if (!namesAny(text, withheld)) return text;
  return text.split(/(?<=\.) /).filter((sentence) => !namesAny(sentence, withheld)).join(" ");
}
