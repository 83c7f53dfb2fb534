import type WebSocket from "ws";
import type { JupyterConnection, Query } from "./connection.ts";
import { authoritiesFor } from "./transport.ts";

const { WebSocketClient } = await import("./ws_library.ts");

const HANDSHAKE_MS = 60_000;

export interface SocketOptions {
  readonly query?: Query;
  readonly protocols?: string[];
}

/**
 * Starts to open a WebSocket. Listen to `socket` at once, since messages can come with the handshake; `opened` fails
 * as a REST call would. Redirects are never followed.
 */
export function openSocket(
  connection: JupyterConnection,
  path: string,
  { query, protocols }: SocketOptions = {},
): { socket: WebSocket; opened: Promise<void> } {
  const { url, headers } = connection.socket(path, query);
  const socket = new WebSocketClient(url, protocols, {
    headers,
    ca: authoritiesFor(new URL(connection.url)),
    handshakeTimeout: HANDSHAKE_MS,
    maxPayload: 0,
    perMessageDeflate: false,
  });
  const opened = new Promise<void>((resolve, reject) => {
    socket.once("open", resolve);
    socket.on("error", (error: Error) => {
      const status = /^Unexpected server response: (\d+)/.exec(error.message)?.[1];
      reject(status ? connection.refusal(Number(status)) : connection.unreachable(error));
    });
  });
  return { socket, opened };
}
