/** What the host and a page tell each other about widgets. A `view` is the page's number for one widget on show. */
import { concat, decode, encode } from "../bytes.ts";
import type { Output } from "../notebook/format.ts";
import type { BufferPath, Models } from "./models.ts";

interface WithBuffers {
  readonly buffers?: readonly Uint8Array[];
}

export interface CommPacket extends WithBuffers {
  readonly type: "comm_open" | "comm_msg" | "comm_close";
  readonly id: string;
  readonly data?: Record<string, unknown>;
  /** From a page, its name for this message. To a page, the name of its own message that this answers. */
  readonly cause?: string;
}

/** The buffers of all the models follow each other. */
export interface ModelsPacket extends WithBuffers {
  readonly type: "models";
  readonly models: readonly { id: string; state: Record<string, unknown>; paths: readonly BufferPath[] }[];
}

/** `saved` is state that no kernel holds any more. A widget that its code has `closed` shows nothing. */
export type WidgetStatus = "live" | "saved" | "closed" | "missing";

/** What the host sends to one view. Each `begin` starts it anew. */
export type ToView =
  | { readonly type: "begin"; readonly status: WidgetStatus }
  /** The kernel or the connection has gone. */
  | { readonly type: "ended" }
  | ModelsPacket
  | CommPacket
  /** The kernel has finished with the message of this name. */
  | { readonly type: "idle"; readonly cause: string }
  /** What that message's callbacks put out, and no Output widget captured. */
  | { readonly type: "log"; readonly outputs: readonly Output[] }
  | { readonly type: "module"; readonly name: string; readonly code?: string; readonly failure?: string };

export type FromView = CommPacket | { readonly type: "module"; readonly name: string };

export type FromPage =
  | (FromView | { readonly type: "watch"; readonly path: string; readonly id: string } | { readonly type: "leave" })
    & { readonly view: number }
  /** Sent for every {@link READ_BATCH} packets that the page has dealt with. */
  | { readonly type: "read" };

export type ToPage = ToView & { readonly view: number };

export const READ_BATCH = 16;

export function modelsPacket(models: Models): ModelsPacket {
  return {
    type: "models",
    models: [...models].map(([id, { state, paths }]) => ({ id, state, paths })),
    buffers: [...models.values()].flatMap(({ buffers }) => buffers),
  };
}

/** One line of JSON, which lists the sizes of the buffers that follow it. */
export function encodePacket(packet: FromPage | ToPage): Uint8Array<ArrayBuffer> {
  const { buffers = [] } = packet as WithBuffers;
  const line = JSON.stringify({ ...packet, buffers: buffers.map(({ length }) => length) });
  return concat([encode(`${line}\n`), ...buffers]) as Uint8Array<ArrayBuffer>;
}

/** Throws for what is not a packet. Each buffer is a copy, since typed arrays have to be aligned in theirs. */
export function decodePacket(bytes: Uint8Array): unknown {
  let offset = bytes.indexOf(0x0a) + 1;
  const fields = JSON.parse(decode(bytes.subarray(0, offset)));
  const buffers = fields.buffers.map((size: number) => {
    if (!Number.isInteger(size) || size < 0 || offset + size > bytes.length) {
      throw new RangeError("A buffer is cut short");
    }
    return bytes.slice(offset, offset += size);
  });
  return { ...fields, buffers };
}
