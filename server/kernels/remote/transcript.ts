/** What one execution has put out, so that what a server or a dropped socket has lost can be made good or said. */
import type { ExecuteReply, KernelMessage } from "../kernel.ts";
import { pagedOutputs } from "../pager.ts";
import type { Outcome } from "./outcome.ts";

type Content = Record<string, unknown>;

const RATE_NOTICE = /^\s*IOPub (data|message) rate exceeded/;
const TAIL_CHARACTERS = 200;

export class Transcript {
  /** From its `execute_input`. */
  count?: number;
  isAnnounced = false;
  #error?: Content;
  #hasResult = false;
  #wasRateLimited = false;
  readonly #streams: Map<unknown, { length: number; tail: string }>;
  readonly #onMessage: (message: KernelMessage) => void;

  /** `scratch` is that of any scratch code just before, whose prints IPython files under the cell that comes next. */
  constructor(onMessage: (message: KernelMessage) => void, scratch?: Transcript) {
    this.#streams = new Map(scratch && scratch.#streams);
    this.#onMessage = onMessage;
  }

  pass(message: KernelMessage): void {
    const { type, content } = message;
    if (type === "execute_input") [this.isAnnounced, this.count] = [true, content.execution_count as number];
    else if (type === "error") this.#error = content;
    else if (type === "execute_result") this.#hasResult = true;
    else if (type === "stream") {
      const [text, before] = [String(content.text), this.#streams.get(content.name)];
      const tail = ((before?.tail ?? "") + text.slice(-TAIL_CHARACTERS)).slice(-TAIL_CHARACTERS);
      this.#streams.set(content.name, { length: (before?.length ?? 0) + text.length, tail });
      this.#wasRateLimited ||= content.name === "stderr" && RATE_NOTICE.test(text);
    }
    this.#onMessage(message);
  }

  /** Adds the end that the kernel remembers and that never came. Says whether the printed text is now whole. */
  restore({ streams = {}, result }: Outcome, count: number): boolean {
    if (!this.isAnnounced) this.pass({ type: "execute_input", content: { execution_count: count } });
    const whole = Object.entries(streams).map(([name, text]) => {
      const { length, tail } = this.#streams.get(name) ?? { length: 0, tail: "" };
      if (text.length < length || !text.endsWith(tail, length)) return false;
      if (text.length > length) this.pass({ type: "stream", content: { name, text: text.slice(length) } });
      return true;
    });
    if (typeof result === "string" && !this.#hasResult) {
      this.pass({ type: "execute_result", content: { execution_count: count, data: { "text/plain": result } } });
    }
    return whole.every(Boolean);
  }

  /** The reply that its outputs imply, if they hold an error. */
  get impliedReply(): Content | undefined {
    return this.#error && { ...this.#error, status: "error" };
  }

  /** Ends the outputs with the error, if only the reply has it, and with a word on what is missing. */
  finish(reply: Content, mayHaveGap: boolean): ExecuteReply {
    const count = reply.execution_count ?? this.count ?? null;
    if (!this.isAnnounced && count !== null) this.pass({ type: "execute_input", content: { execution_count: count } });
    const { status, traceback } = reply;
    if (status === "error" && !this.#error && Array.isArray(traceback) && traceback.length > 0) {
      this.pass({ type: "error", content: reply });
    }
    pagedOutputs(reply).forEach(this.#onMessage);
    if (this.#wasRateLimited) {
      this.#note("The server's rate limit dropped part of this output. Print less, or raise the limit named above.");
    }
    if (mayHaveGap) this.#note("The connection to the server dropped during this run, so output may be missing.");
    // IRkernel still says "abort".
    const known = status === "ok" || status === "error" ? status : "aborted";
    return { ...reply, status: known, execution_count: count as number | null };
  }

  #note(text: string): void {
    this.#onMessage({ type: "stream", content: { name: "stderr", text: `[notebench: ${text}]\n` } });
  }
}
