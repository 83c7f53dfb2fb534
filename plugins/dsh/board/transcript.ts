/** Pages through what the person and the assistant said in a conversation's log. */
import * as z from "zod";
import { Failure } from "../../../server/common/failure.ts";
import { safeCut } from "../../../server/common/notebook/stream_text.ts";
import type { SessionEvent } from "../harness.ts";

const PAGE_MESSAGES = 40;
const PAGE_CHARACTERS = 12_000;

const whole = z.int().min(0).optional();

export const transcriptRequest = z.strictObject({
  sessionId: z.string().optional().describe("Default: this conversation. It may be another workspace's"),
  fromSeq: whole,
  toSeq: whole,
  fromTime: whole.describe("Milliseconds since 1970"),
  toTime: whole,
  roles: z.array(z.enum(["user", "assistant"])).min(1).optional(),
  offset: whole.describe("From next: characters to skip of the message at fromSeq"),
});

type Request = z.output<typeof transcriptRequest>;

interface Message {
  readonly seq: number;
  readonly time: number;
  readonly role: "user" | "assistant";
  readonly text: string;
  readonly nonTextBlocks: number;
  /** Of a part, within the whole text. */
  readonly start?: number;
  readonly end?: number;
}

export interface TranscriptPage {
  readonly messages: Message[];
  /** Also those of messages that have no text, and so are not listed. */
  readonly nonTextBlocks: number;
  readonly complete: boolean;
  readonly next?: Request;
}

function messageOf({ seq, time, type, data, surfaceOp = "append" }: SessionEvent): Message | undefined {
  // Compaction appends replacements, and leaves the originals in the log. Context is injected in the user's role.
  const isPersons = type === "user/message" && data.source?.kind === "user";
  if (surfaceOp !== "append" || !(isPersons || type === "assistant/message")) return undefined;
  const blocks = (isPersons ? data : data.message)?.content ?? [];
  const texts = blocks.filter(({ type }) => type === "text").map(({ text }) => text);
  const role = isPersons ? "user" : "assistant";
  return { seq, time, role, text: texts.join("\n"), nonTextBlocks: blocks.length - texts.length };
}

function messagesIn(events: readonly SessionEvent[], request: Request): Message[] {
  const { fromSeq = 0, toSeq = Infinity, fromTime = 0, toTime = Infinity, roles } = request;
  if (fromSeq > toSeq || fromTime > toTime) {
    throw new Failure("invalid_arguments", "The range ends before it starts. Swap its ends, or leave one out.");
  }
  return events.filter(({ seq, time }) => seq >= fromSeq && seq <= toSeq && time >= fromTime && time <= toTime)
    .flatMap((event) => messageOf(event) ?? []).filter(({ role }) => roles?.includes(role) ?? true);
}

export function pageOf(events: readonly SessionEvent[], request: Request): TranscriptPage {
  const messages: Message[] = [];
  let [room, nonTextBlocks] = [PAGE_CHARACTERS, 0];
  // Reading the current conversation makes it longer, so the end is fixed at the first page.
  const toSeq = Math.min(request.toSeq ?? Infinity, events.at(-1)?.seq ?? 0);
  const upTo = (fromSeq: number, offset?: number): TranscriptPage => (
    { messages, nonTextBlocks, complete: false, next: { ...request, fromSeq, toSeq, offset } }
  );
  for (const message of messagesIn(events, request)) {
    const { seq, text } = message;
    const start = seq === request.fromSeq ? safeCut(text, request.offset ?? 0) : 0;
    if (start > text.length) {
      throw new Failure("invalid_arguments", `Message ${seq} ends before offset. Send next as it was given.`);
    }
    const isFull = messages.length === PAGE_MESSAGES || (messages.length > 0 && text.length > room);
    if (text && isFull) return upTo(seq);
    if (start === 0) nonTextBlocks += message.nonTextBlocks;
    if (!text) continue;
    const end = Math.min(text.length, safeCut(text, start + room));
    messages.push(end - start < text.length ? { ...message, text: text.slice(start, end), start, end } : message);
    if (end < text.length) return upTo(seq, end);
    room -= end - start;
  }
  return { messages, nonTextBlocks, complete: true };
}
