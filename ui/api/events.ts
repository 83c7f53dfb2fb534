/// <reference lib="dom" />
/** One connection's worth of the host's events. */
import type { PageMessage, StreamEvent } from "../../server/doors/http/page_messages.ts";
import type { Http } from "./http.ts";

/** The host sends something every 15 s, so a longer silence is a connection that died unnoticed. */
const SILENCE_MS = 45_000;
/** Some proxies neither pass a WebSocket nor refuse it. */
const HANDSHAKE_MS = 10_000;

/** The socket's binary messages, which widgets use. */
export interface BinaryChannel {
  /** Set while a socket is open. */
  send?: (bytes: Uint8Array<ArrayBuffer>) => void;
  onMessage?: (bytes: Uint8Array) => void;
}

/** Resolves when the socket has ended, with whether anything came through it. */
function readSocket(
  url: URL,
  ticket: string,
  onText: (text: string) => void,
  binary: BinaryChannel,
  signal: AbortSignal,
): Promise<boolean> {
  signal.throwIfAborted();
  const socket = new WebSocket(url.href.replace(/^http/, "ws"), ticket);
  const { promise, resolve } = Promise.withResolvers<boolean>();
  let hasHeard = false;
  // The `close` event waits for the other side, which may be dead.
  const end = (): void => {
    clearTimeout(handshake);
    signal.removeEventListener("abort", end);
    socket.onclose = socket.onerror = null;
    socket.close();
    binary.send = undefined;
    resolve(hasHeard);
  };
  const handshake = setTimeout(end, HANDSHAKE_MS);
  signal.addEventListener("abort", end);
  socket.onclose = socket.onerror = end;
  socket.binaryType = "arraybuffer";
  socket.onopen = () => binary.send = (bytes) => socket.send(bytes);
  socket.onmessage = ({ data }) => {
    if (typeof data !== "string") return binary.onMessage?.(new Uint8Array(data));
    hasHeard = true;
    clearTimeout(handshake);
    onText(data);
    socket.send(JSON.stringify({ type: "read" } satisfies PageMessage));
  };
  return promise;
}

async function readResponse({ body }: Response, onText: (text: string) => void): Promise<void> {
  await body!.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write: onText }));
}

/**
 * Passes on events until the connection ends, falls silent, or is ended through `connection`. They come over a
 * WebSocket or, where a proxy passes none, as server-sent events. `query` is asked at the last moment what to watch.
 */
export async function receiveEvents(
  http: Http,
  query: () => URLSearchParams,
  onEvent: (event: StreamEvent) => void,
  binary: BinaryChannel,
  connection: AbortController,
): Promise<void> {
  const { signal } = connection;
  let silence: ReturnType<typeof setTimeout> | undefined;
  let unfinished = "";
  const onText = (text: string): void => {
    clearTimeout(silence);
    silence = setTimeout(() => connection.abort(), SILENCE_MS);
    const lines = text.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop()!;
    for (const line of lines) if (line.startsWith("data: ")) onEvent(JSON.parse(line.slice("data: ".length)));
  };
  try {
    // This also tells a refused token and an absent host from a proxy's fault, which a socket's failure would not.
    const { ticket } = await (await http.post("ticket", {}, signal)).json();
    if (await readSocket(http.urlOf(`socket?${query()}`), ticket, onText, binary, signal)) return;
    await readResponse(await http.get(`events?${query()}`, signal), onText);
  } finally {
    clearTimeout(silence);
  }
}
