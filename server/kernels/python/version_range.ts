/**
 * Whether a Python is in a `requires-python` range. A version that is known only as "3.12" is judged by those two
 * numbers, and so may be in a range that its patch level is not.
 */
export function isInRange(version: string, range: string): boolean {
  const own = version.split(".").map((part) => parseInt(part));
  return range.split(",").filter((clause) => clause.trim()).every((clause) => {
    const [, operator, numbers, star] = /^\s*([<>=!~]=?)\s*(\d+(?:\.\d+)*)(\.\*)?\s*$/.exec(clause) ?? [];
    if (!operator) return false;
    const bound = numbers.split(".").map(Number);
    const order = (length: number): number =>
      own.slice(0, length).map((part, at) => part - (bound[at] ?? 0)).find(Boolean) ?? 0;
    const sign = order(star ? bound.length : own.length);
    const holds = {
      "==": sign === 0,
      "!=": sign !== 0,
      ">=": sign >= 0,
      "<=": sign <= 0,
      ">": sign > 0,
      "<": sign < 0,
      "~=": sign >= 0 && order(bound.length - 1) === 0,
    };
    return holds[operator as keyof typeof holds] ?? false;
  });
}
