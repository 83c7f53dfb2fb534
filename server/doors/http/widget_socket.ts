/** The binary half of a page's WebSocket, which carries its widgets. Loaded when a page first shows one. */
import * as z from "zod";
import { keysOf, stateIn } from "../../common/widgets/models.ts";
import { decodePacket, encodePacket, READ_BATCH, type ToPage } from "../../common/widgets/packets.ts";
import { WidgetView } from "../../live/widgets/widget_view.ts";
import type { EventStream } from "./event_stream.ts";

const MAX_UNREAD = 4 * READ_BATCH;
/** A page that is this far behind is hung up on. It connects again by itself, and gets its widgets anew. */
const MAX_WAITING = { count: 50_000, bytes: 200_000_000 };
const MAX_VIEWS = 2_000;

const [view, name] = [z.int(), z.string().max(300)];
const packetSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("read") }),
  z.object({ type: z.literal("watch"), view, path: z.string(), id: name }),
  z.object({ type: z.literal("leave"), view }),
  z.object({ type: z.literal("module"), view, name }),
  z.object({
    type: z.enum(["comm_open", "comm_msg", "comm_close"]),
    view,
    id: name,
    cause: name,
    data: z.record(z.string(), z.unknown()).optional(),
    buffers: z.array(z.instanceof(Uint8Array)),
  }),
]);

/** Packets with the same key set the same things, so the later one makes the earlier needless. */
function keyOf(packet: ToPage): string | undefined {
  if (packet.type === "log") return `${packet.view} log`;
  if (packet.type !== "comm_msg" || packet.data?.method !== "update") return undefined;
  const change = stateIn(packet.data, packet.buffers);
  // Such a value is a command, as Plotly's are, and each counts.
  if (!change || Object.keys(change.state).some((key) => key.startsWith("_"))) return undefined;
  return JSON.stringify([packet.view, packet.id, ...keysOf(change)]);
}

export class WidgetSocket {
  readonly #socket: WebSocket;
  readonly #stream: EventStream;
  /** Undefined while its notebook is being read. */
  readonly #views = new Map<number, WidgetView | undefined>();
  readonly #waiting = new Map<unknown, Uint8Array<ArrayBuffer>>();
  #waitingBytes = 0;
  #unread = 0;

  constructor(socket: WebSocket, stream: EventStream) {
    this.#socket = socket;
    this.#stream = stream;
    stream.closed.then(() => [...this.#views.keys()].forEach((number) => this.#leave(number)));
  }

  /** Throws for what the panel would not send. */
  receive(bytes: Uint8Array): void {
    if (this.#socket.readyState !== WebSocket.OPEN) return;
    const packet = packetSchema.parse(decodePacket(bytes));
    if (packet.type === "read") {
      this.#unread = Math.max(0, this.#unread - READ_BATCH);
      this.#drain();
    } else if (packet.type === "watch") {
      if (this.#views.has(packet.view) || this.#views.size >= MAX_VIEWS) throw new RangeError("Too many views");
      this.#watch(packet.view, packet.path, packet.id);
    } else if (packet.type === "leave") this.#leave(packet.view);
    else this.#views.get(packet.view)?.receive(packet);
  }

  async #watch(view: number, path: string, id: string): Promise<void> {
    this.#views.set(view, undefined);
    try {
      const notebook = this.#stream.open(path);
      if (!notebook.sync.known) await notebook.sync.read();
      if (!this.#views.has(view)) return;
      const { readOnly } = this.#stream.client.grant;
      const isReadOnly = readOnly || !notebook.slot.isOpenTo(this.#stream.client);
      this.#views.set(view, new WidgetView(notebook, id, isReadOnly, (packet) => this.#send({ ...packet, view })));
    } catch {
      // The notebook's own events say what is wrong with it.
      this.#send({ type: "begin", status: "missing", view });
    }
  }

  #leave(view: number): void {
    this.#views.get(view)?.stop();
    this.#views.delete(view);
  }

  #send(packet: ToPage): void {
    const bytes = encodePacket(packet);
    const key = (this.#unread >= MAX_UNREAD && keyOf(packet)) || bytes;
    this.#take(key);
    this.#waiting.set(key, bytes);
    this.#waitingBytes += bytes.length;
    this.#drain();
  }

  #take(key: unknown): void {
    this.#waitingBytes -= this.#waiting.get(key)?.length ?? 0;
    this.#waiting.delete(key);
  }

  #drain(): void {
    for (const [key, bytes] of this.#waiting) {
      if (this.#unread >= MAX_UNREAD) break;
      this.#take(key);
      this.#unread++;
      if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(bytes);
    }
    if (this.#waiting.size <= MAX_WAITING.count && this.#waitingBytes <= MAX_WAITING.bytes) return;
    this.#waiting.clear();
    this.#waitingBytes = 0;
    this.#stream.close();
  }
}
