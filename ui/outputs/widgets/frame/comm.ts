/// <reference lib="dom" />
import type { ICallbacks, IClassicComm } from "@jupyter-widgets/base";
import type { CommPacket } from "../../../../server/common/widgets/packets.ts";

type Buffers = ArrayBuffer[] | ArrayBufferView[];
/** Sends a message, and gives its name. */
export type Transmit = (packet: Omit<CommPacket, "cause">, callbacks?: ICallbacks) => string;

/** A copy, or posting it would take along all of a larger buffer that it lies in. */
function bytesOf(buffer: ArrayBuffer | ArrayBufferView): Uint8Array {
  return ArrayBuffer.isView(buffer)
    ? new Uint8Array(buffer.buffer, buffer.byteOffset, buffer.byteLength).slice()
    : new Uint8Array(buffer);
}

export function viewsOf(buffers: readonly Uint8Array[] = []): DataView[] {
  return buffers.map((bytes) => new DataView(bytes.slice().buffer));
}

/** A model's line to the kernel, in the shape that Jupyter's widget packages expect. */
export class Comm implements IClassicComm {
  readonly comm_id: string;
  readonly target_name = "jupyter.widget";
  readonly #transmit: Transmit;
  #onMessage?: (message: unknown) => void;
  #onClose?: (message: unknown) => void;
  /** What came while the model's code was still loading. */
  readonly #early: CommPacket[] = [];

  constructor(id: string, transmit: Transmit) {
    this.comm_id = id;
    this.#transmit = transmit;
  }

  open(data: unknown, callbacks?: ICallbacks, _metadata?: unknown, buffers?: Buffers): string {
    return this.#send("comm_open", data, callbacks, buffers);
  }

  send(data: unknown, callbacks?: ICallbacks, _metadata?: unknown, buffers?: Buffers): string {
    return this.#send("comm_msg", data, callbacks, buffers);
  }

  close(data?: unknown, callbacks?: ICallbacks, _metadata?: unknown, buffers?: Buffers): string {
    return this.#send("comm_close", data, callbacks, buffers);
  }

  on_msg(callback: (message: unknown) => void): void {
    this.#onMessage = callback;
    // A model asks for this in the middle of its making.
    queueMicrotask(() => this.#early.splice(0).forEach((packet) => this.#deliver(packet)));
  }

  on_close(callback: (message: unknown) => void): void {
    this.#onClose = callback;
  }

  receive(packet: CommPacket): void {
    if (this.#onMessage && this.#early.length === 0) this.#deliver(packet);
    else this.#early.push(packet);
  }

  #deliver({ type, id, data, buffers, cause }: CommPacket): void {
    const message = {
      header: { msg_type: type },
      parent_header: { msg_id: cause },
      content: { comm_id: id, data },
      buffers: viewsOf(buffers),
    };
    (type === "comm_close" ? this.#onClose : this.#onMessage)?.(message);
  }

  #send(type: CommPacket["type"], data: unknown, callbacks?: ICallbacks, buffers?: Buffers): string {
    // A model in the data stands for its id, which only JSON asks it for.
    const plain = JSON.parse(JSON.stringify(data ?? {}));
    return this.#transmit({ type, id: this.comm_id, data: plain, buffers: (buffers ?? []).map(bytesOf) }, callbacks);
  }
}
