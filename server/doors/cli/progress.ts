const CLEAR_LINE = "\r\x1b[K";
const REDRAW_MS = 200;
/** A log gets a line this often, so that a CI service does not take a long cell for a hang. */
const LOG_MS = 30_000;

export interface Progress {
  /** Makes way for other output. */
  clear(): void;
  end(): void;
}

/** Keeps a line up to date on standard error. */
export function showProgress(line: () => string): Progress {
  const isTerminal = Deno.stderr.isTerminal();
  const draw = (text: string): void => void Deno.stderr.writeSync(new TextEncoder().encode(CLEAR_LINE + text));
  const timer = isTerminal
    ? setInterval(() => draw(line().slice(0, (Deno.consoleSize().columns || 80) - 1)), REDRAW_MS)
    : setInterval(() => console.error(line()), LOG_MS);
  return { clear: () => isTerminal && draw(""), end: () => clearInterval(timer) };
}
