/** The code of a failed call, whether that came over HTTP or through a chat. Other errors have none. */
export function codeOf(error: unknown): string | undefined {
  return (error as { code?: string } | undefined)?.code;
}
