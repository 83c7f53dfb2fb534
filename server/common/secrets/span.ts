/** A stretch of text that holds a secret, or part of one. */
export interface Span {
  readonly start: number;
  readonly end: number;
  /** What to call the secret, such as the name of its environment variable. */
  readonly name: string;
}

/** Whether a repr or a table cut the text short at this position. */
export function isCutAt(text: string, at: number): boolean {
  return /^(?:\.\.\.|…| ?\[\.\.\.\]|\n?\[… )/.test(text.slice(at, at + 6));
}

export function isCutBefore(text: string, at: number): boolean {
  return /(?:\.\.\.|…|…\]\n)$/.test(text.slice(Math.max(0, at - 3), at));
}

/** Generated text keeps switching between digits, small letters and capitals, where words and numbers seldom do. */
export function looksGenerated(text: string): boolean {
  const switches = text.match(/\d(?=[A-Za-z])|[A-Za-z](?=\d)|[a-z](?=[A-Z](?![a-z]{2}))/g)?.length ?? 0;
  return switches >= 2;
}
