/** What passes between the host and its own panel, beyond the events that programs get. This file holds only types. */
import type { PanelEvent } from "./events.ts";

/** A call that was answered with 202 has ended. Only a client that numbers its calls gets these. */
export interface ReplyEvent {
  readonly type: "reply";
  readonly call: string;
}

export type StreamEvent = PanelEvent | ReplyEvent;

/** What a page sends on its WebSocket: `read` once for each message that it has dealt with. */
export interface PageMessage {
  readonly type: "read";
}
