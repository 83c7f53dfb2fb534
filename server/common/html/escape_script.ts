/** JavaScript, made fit to stand between script tags. */
export function escapeScript(code: string): string {
  return code.replace(/<(?=\/script|!--)/gi, "\\x3c");
}
