/** A model on loopback that makes a list of tool calls, one a turn. It speaks Anthropic's API and OpenAI's. */

export interface Result {
  readonly text: string;
  /** Each in base64. */
  readonly images: string[];
}

/** A tool of notebench's with its arguments, which may depend on the results so far. */
export type Step = [tool: string, args: object | ((results: Result[]) => object)];

type Call = { id: string; tool: string; args: object };

const USAGE = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };

function resultOf(content): Result {
  const parts = typeof content === "string" ? [{ text: content }] : content;
  return {
    text: parts.flatMap(({ text }) => text ?? []).join("\n"),
    images: parts.flatMap(({ source, image_url }) => source?.data ?? image_url?.split(",")[1] ?? []),
  };
}

const MESSAGES = {
  hasTools: ({ tools }) => tools?.length > 0,
  results: ({ messages }) =>
    messages.flatMap(({ content }) => content).filter(({ type }) => type === "tool_result").map(({ content }) =>
      content
    ),
  events(call?: Call) {
    const [block, delta] = call
      ? [
        { type: "tool_use", id: call.id, name: `mcp__notebench__${call.tool}`, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(call.args) },
      ]
      : [{ type: "text", text: "" }, { type: "text_delta", text: "Done." }];
    const message = { id: crypto.randomUUID(), type: "message", role: "assistant", model: "scripted", content: [] };
    return [
      { type: "message_start", message: { ...message, usage: USAGE } },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage: USAGE },
      { type: "message_stop" },
    ];
  },
};

/** Codex's default model calls tools from a script. It is told to wait for as long as the call takes. */
function scriptFor({ tool, args }: Call): string {
  return `// @exec: {"yield_time_ms": 120000}
const call = tools.mcp__notebench__${tool};
const { content } = call ? await call(${JSON.stringify(args)}) : { content: [{ text: "No such tool" }] };
for (const part of content) part.type === "image" ? image(part) : text(part.text);`;
}

const RESPONSES = {
  hasTools: ({ input }) => input.some(({ tools }) => tools),
  results: ({ input }) => input.filter(({ type }) => type === "custom_tool_call_output").map(({ output }) => output),
  events(call?: Call) {
    const item = call
      ? { type: "custom_tool_call", call_id: call.id, name: "exec", input: scriptFor(call) }
      : { type: "message", role: "assistant", content: [{ type: "output_text", text: "Done." }] };
    const response = { id: crypto.randomUUID(), usage: USAGE };
    return [
      { type: "response.created", response },
      { type: "response.output_item.done", item },
      { type: "response.completed", response },
    ];
  },
};

const APIS = { "/v1/messages": MESSAGES, "/v1/responses": RESPONSES };

export class ScriptedModel {
  /** The bodies of the agent's turns. */
  readonly requests = [];
  /** What the model has read of its calls. */
  results: Result[] = [];
  readonly #server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => this.#answer(request));
  readonly url = `http://127.0.0.1:${this.#server.addr.port}`;

  /** After its steps, it goes on listing notebooks until the agent has told it the `awaited` text. */
  constructor(readonly steps: Step[], readonly awaited = "") {}

  [Symbol.asyncDispose](): Promise<void> {
    return this.#server.shutdown();
  }

  async #answer(request: Request): Promise<Response> {
    const api = request.method === "POST" && APIS[new URL(request.url).pathname];
    if (!api) return new Response(null, { status: 404 });
    const body = await request.json();
    // A request without tools asks for a title, or the like.
    const events = api.events(api.hasTools(body) ? this.#next(body, api) : undefined);
    const text = events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
    return new Response(text, { headers: { "content-type": "text/event-stream" } });
  }

  #next(body, api): Call | undefined {
    this.requests.push(body);
    this.results = api.results(body).map(resultOf);
    const [tool, args] = this.steps[this.results.length] ??
      (JSON.stringify(body).includes(this.awaited) ? [] : ["list_notebooks", {}]);
    return tool &&
      { id: `call_${this.results.length}`, tool, args: args instanceof Function ? args(this.results) : args };
  }
}
