/** Tells the two kinds of MCP apart without an SDK, so that only a client of the later one has that SDK loaded. */

/** From this revision on, there is no `initialize` and no session. Revisions are dates, and sort as text. */
export const FIRST_STATELESS_REVISION = "2026-07-28";

const REVISION_KEY = "io.modelcontextprotocol/protocolVersion";

/** Each request of a stateless revision names that revision. */
export function isStateless(message: { params?: { _meta?: object } }): boolean {
  return REVISION_KEY in Object(message.params?._meta);
}
