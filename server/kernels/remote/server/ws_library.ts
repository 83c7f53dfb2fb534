/** Bundled apart from the rest, since `ws` needs Node's module loader, which no start should wait for. */
export { default as WebSocketClient } from "ws";
