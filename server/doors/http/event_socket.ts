/**
 * Carries an event stream to a page over a WebSocket, which does not count against a browser's six connections.
 *
 * Text messages to the page are pieces of the same text that `GET /api/events` sends. Text messages from the page are
 * JSON, each a `PageMessage`. Binary messages, in either direction, are the packets of widgets.
 */
import { isRecord } from "../../common/is_record.ts";
import type { EventStream } from "./event_stream.ts";
import type { PageMessage } from "./page_messages.ts";
import type { WidgetSocket } from "./widget_socket.ts";

/** A page sees a message only when it is whole, and would take a long one on a slow link for silence. */
const PIECE_LENGTH = 256_000;
/**
 * A browser takes in messages however far behind its page is, so the page says what it has read. With this many unread,
 * no further event is worked out. More than one, so that an update does not wait for the round trip of the last.
 */
const MAX_UNREAD = 8;
const LONGEST_MESSAGE = 1_000;
/** A browser that answers no ping for this long has gone. */
const IDLE_SECONDS = 120;
const POLICY_VIOLATION = 1008;

function* piecesOf(text: string): Generator<string> {
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = start + PIECE_LENGTH;
    // Half of a surrogate pair cannot be sent as text.
    if (text.codePointAt(end - 1)! > 0xffff) end++;
    yield text.slice(start, end);
  }
}

function parseMessage(data: unknown): PageMessage | undefined {
  if (typeof data !== "string" || data.length > LONGEST_MESSAGE) return undefined;
  try {
    const message = JSON.parse(data);
    return isRecord(message) && message.type === "read" ? { type: "read" } : undefined;
  } catch {
    return undefined;
  }
}

/** Answers a WebSocket's handshake. The stream is opened once the socket is, and each ends with the other. */
export function acceptEventSocket(request: Request, protocol: string, openStream: () => EventStream): Response {
  const { socket, response } = Deno.upgradeWebSocket(request, { protocol, idleTimeout: IDLE_SECONDS });
  socket.binaryType = "arraybuffer";
  let unread = 0;
  let widgets: Promise<WidgetSocket> | undefined;
  let wake = (): void => {};

  async function hasRoom(): Promise<boolean> {
    while (unread >= MAX_UNREAD && socket.readyState === WebSocket.OPEN) {
      await new Promise<void>((resolve) => wake = resolve);
    }
    return socket.readyState === WebSocket.OPEN;
  }

  async function send(stream: EventStream): Promise<void> {
    for (let text: string | undefined; await hasRoom() && (text = await stream.next());) {
      for (const piece of piecesOf(text)) {
        if (!await hasRoom()) return;
        unread++;
        socket.send(piece);
      }
    }
  }

  const refuse = (): void => socket.close(POLICY_VIOLATION, "That is no message of the panel's.");
  socket.onopen = () => {
    const stream = openStream();
    socket.onmessage = ({ data }) => {
      if (data instanceof ArrayBuffer) {
        widgets ??= import("./widget_socket.ts").then(({ WidgetSocket }) => new WidgetSocket(socket, stream));
        widgets.then((one) => one.receive(new Uint8Array(data))).catch(refuse);
      } else if (parseMessage(data) && unread > 0) unread--;
      else refuse();
      wake();
    };
    socket.onclose = socket.onerror = () => stream.close();
    stream.closed.then(() => {
      socket.close();
      wake();
    });
    send(stream).catch(console.error).finally(() => stream.close());
  };
  return response;
}
