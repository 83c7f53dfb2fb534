/** What a room needs of Yjs. It is bundled apart from the rest, being large and seldom used. */
export { YNotebook } from "@jupyter/ydoc";
export * as decoding from "lib0/decoding";
export * as encoding from "lib0/encoding";
export { applyAwarenessUpdate } from "y-protocols/awareness";
export * as sync from "y-protocols/sync";
