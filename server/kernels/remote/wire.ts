/** Jupyter messages as a server's kernel WebSocket carries them, in either of its two encodings. */
import type { KernelMessage } from "../kernel.ts";
import { parseExactJson } from "../../common/notebook/exact_json.ts";
import { concat } from "../../common/bytes.ts";

/** The server passes this encoding on unparsed. Older servers and Enterprise Gateway have only the other, JSON. */
export const BINARY_PROTOCOL = "v1.kernel.websocket.jupyter.org";

export interface Header {
  readonly msg_id: string;
  readonly msg_type: string;
  readonly session: string;
  readonly subshell_id?: string | null;
}

export interface WireMessage extends KernelMessage {
  readonly channel: string;
  readonly header: Header;
  /** Empty for a message that nothing asked for. */
  readonly parent: Partial<Header>;
}

/** The messages whose numbers end up in the notebook. */
const STORED_VERBATIM = /^(display_data|update_display_data|execute_result)$/;

const encoder = new TextEncoder();
const decoder = new TextDecoder();

export function newMessage(session: string, channel: string, message: KernelMessage, parent = {}): WireMessage {
  const ids = { msg_id: message.cause ?? crypto.randomUUID(), msg_type: message.type, session };
  const header = { ...ids, username: "notebench", date: new Date().toISOString(), version: "5.3" };
  return { ...message, channel, header, parent };
}

export function encodeMessage(message: WireMessage, protocol: string): Uint8Array | string {
  const { channel, header, parent, metadata = {}, content, buffers = [] } = message;
  if (protocol === BINARY_PROTOCOL) {
    const texts = [channel, ...[header, parent, metadata, content].map((part) => JSON.stringify(part))];
    // This table also lists where the last part ends, which is where an empty one would begin.
    return withTable([...texts.map((text) => encoder.encode(text)), ...buffers, new Uint8Array()], 8);
  }
  const json = JSON.stringify({ channel, header, parent_header: parent, metadata, content });
  return buffers.length > 0 ? withTable([encoder.encode(json), ...buffers], 4) : json;
}

/** Throws for what is not a message. */
export function decodeMessage(data: Uint8Array, isBinary: boolean, protocol: string): WireMessage {
  if (isBinary && protocol === BINARY_PROTOCOL) {
    const parts = partsOf(data, 8).slice(0, -1);
    const [channel, ...json] = parts.slice(0, 5).map((part) => decoder.decode(part));
    const [header, parent, metadata] = json.slice(0, 3).map((text) => JSON.parse(text));
    const content = STORED_VERBATIM.test(header.msg_type) ? parseExactJson(json[3]) : JSON.parse(json[3]);
    return assemble({ channel, header, parent_header: parent, metadata, content }, parts.slice(5));
  }
  const [first, ...buffers] = isBinary ? partsOf(data, 4) : [data];
  const text = decoder.decode(first);
  const fields = JSON.parse(text);
  return assemble(STORED_VERBATIM.test(fields.header.msg_type) ? parseExactJson(text) : fields, buffers);
}

function assemble(fields: unknown, buffers: Uint8Array[]): WireMessage {
  const { channel, header, parent_header, metadata, content } = fields as WireMessage & { parent_header?: Header };
  const message = { type: header.msg_type, channel, header, parent: parent_header ?? {}, content: content ?? {} };
  return { ...message, metadata, ...buffers.length > 0 && { buffers: buffers.map((part) => new Uint8Array(part)) } };
}

/** A count, each part's offset, then the parts. Numbers are 64-bit little-endian, or 32-bit big-endian. */
function withTable(parts: readonly Uint8Array[], width: 4 | 8): Uint8Array {
  const table = new DataView(new ArrayBuffer((parts.length + 1) * width));
  table.setUint32(0, parts.length, width === 8);
  let offset = table.byteLength;
  parts.forEach((part, index) => {
    table.setUint32((index + 1) * width, offset, width === 8);
    offset += part.length;
  });
  return concat([new Uint8Array(table.buffer), ...parts]);
}

function partsOf(data: Uint8Array, width: 4 | 8): Uint8Array[] {
  const table = new DataView(data.buffer, data.byteOffset, data.byteLength);
  const numberAt = (index: number): number => table.getUint32(index * width, width === 8);
  const offsets: number[] = [];
  while (offsets.length < numberAt(0)) offsets.push(numberAt(offsets.length + 1));
  return offsets.map((offset, index) => data.subarray(offset, offsets[index + 1]));
}
