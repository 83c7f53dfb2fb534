const CLOCK =
  /\b(?:time|perf_counter|monotonic|process_time|default_timer)(?:_ns)?\(\)|\b(?:utc)?now\(\)|\btimeit\.\w+\(/;

const NAME = /[\p{ID_Start}_]\p{ID_Continue}*/gu;
const DEFINED = /^(?:async )?(?:def|class) +([^\s(:]+)/m;
const ASSIGNED = /^\s*([^\s=.[(]+)(?:\.(?:append|add)\(|[^=(]*=(?!=))/;
/** A line that is not indented starts a statement, unless it follows a decorator or closes a bracket. */
const STATEMENT_START = /\n(?=[^\s)\]}])(?<!^@.*\n)/m;

/** The sources that read a clock, or use a function, class or variable which does or comes from one. */
export function timedSources(sources: readonly string[]): Set<string> {
  const names = new Set<string>();
  const isTimed = (code: string): boolean =>
    CLOCK.test(code) || (names.size > 0 && (code.match(NAME) ?? []).some((name) => names.has(name)));
  const timed = new Set<string>();
  for (const source of sources) {
    if (!isTimed(source)) continue;
    timed.add(source);
    for (const statement of source.split(STATEMENT_START)) {
      const defined = DEFINED.exec(statement)?.[1];
      for (const code of defined ? [statement] : statement.split("\n")) {
        const name = defined ?? ASSIGNED.exec(code)?.[1];
        if (name && isTimed(code)) names.add(name);
      }
    }
  }
  return timed;
}
