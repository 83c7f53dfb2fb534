/**
 * Replaces each match in generated code. The generator may change its output at any update, and a patch that then did
 * nothing would ship a broken or slower program, so that fails the build. `purpose` completes "Cannot ...".
 */
export function patch(
  code: string,
  pattern: string | RegExp,
  replacement: (match: string, ...groups: string[]) => string,
  purpose: string,
): string {
  let matches = 0;
  const patched = code.replaceAll(pattern, (match, ...groups) => {
    matches++;
    return replacement(match, ...groups);
  });
  if (matches === 0) throw new Error(`Cannot ${purpose}: the generated code has no ${pattern}`);
  return patched;
}
