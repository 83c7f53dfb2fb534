/** A model that makes the tool calls which the user's message spells out, and then answers with their results. */

interface Message {
  readonly role: string;
  readonly content: string | { type: string; text?: string }[] | null;
}

export interface ModelRequest {
  readonly model: string;
  readonly messages: Message[];
  readonly tools?: { function: { name: string; description: string; parameters: object } }[];
}

const CALL = /^(CALL|ALSO) (\S+) (.*)$/gm;

/** A line of a prompt. */
export function call(tool: string, args: unknown = {}): string {
  return `CALL ${tool} ${JSON.stringify(args)}`;
}

/** Makes a line's call part of the same answer as the one before it. */
export function also(line: string): string {
  return line.replace("CALL", "ALSO");
}

function textOf({ content }: Message): string {
  return typeof content === "string" ? content : (content ?? []).map(({ text }) => text ?? "").join("");
}

export class ScriptedModel {
  /** Those of the agent's turns, and not those that ask for a title. */
  readonly requests: ModelRequest[] = [];
  /** For each turn that reached its answer, the results of its calls as the model read them. */
  readonly turns: string[][] = [];
  readonly distilRequests: ModelRequest[] = [];
  distilled = "";
  /** What it says at the end of a turn. */
  answer = "Done.";
  readonly #server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const delta = this.#next(await request.json());
    const choices = [{ index: 0, delta, finish_reason: "tool_calls" in delta ? "tool_calls" : "stop" }];
    const events = [JSON.stringify({ choices }), "[DONE]"].map((data) => `data: ${data}\n\n`);
    return new Response(events.join(""), { headers: { "content-type": "text/event-stream" } });
  });
  readonly url = `http://127.0.0.1:${this.#server.addr.port}`;

  close(): Promise<void> {
    return this.#server.shutdown();
  }

  #next(request: ModelRequest): object {
    const { messages, tools } = request;
    if (textOf(messages[0]).startsWith("Distil the passage")) {
      this.distilRequests.push(request);
      return { content: this.distilled };
    }
    if (!tools) return { content: "Notebook work" };
    this.requests.push(request);
    // DSH adds user messages of its own after the person's.
    const start = messages.findLastIndex((message) => message.role === "user" && textOf(message).match(CALL));
    const script = start < 0 ? [] : [...textOf(messages[start]).matchAll(CALL)];
    const results = messages.slice(start).filter(({ role }) => role === "tool").map(textOf);
    if (results.length >= script.length) {
      this.turns.push(results);
      return { content: this.answer };
    }
    const end = script.findIndex(([, word], at) => at > results.length && word === "CALL");
    const calls = script.slice(results.length, end < 0 ? undefined : end).map(([, , name, args], index) => (
      { index, id: crypto.randomUUID(), type: "function", function: { name, arguments: args } }
    ));
    return { tool_calls: calls };
  }
}
