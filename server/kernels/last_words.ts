/** Cuts what a dying kernel wrote down to what tells why it died. */

const MAX_CHARACTERS = 4_000;
/** Python's dump goes from the innermost frame outwards, so from here on it has only what runs every cell. */
const MACHINERY = /^ {2}File ".*interactiveshell\.py", line \d+ in run_code\r?\n(?: {2}File .*\r?\n?)*/m;
/** With pandas loaded, this list alone would push out the rest. */
const MODULE_LIST = /^Extension modules: .*\(total: \d+\)/m;

export function lastWordsIn(log: string): string {
  return log.replace(MACHINERY, "").replace(MODULE_LIST, "").trim().slice(-MAX_CHARACTERS).toWellFormed();
}
