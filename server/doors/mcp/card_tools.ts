/** The card's page, and the tools that only it may call. */
import type { CallToolResult, ReadResourceResult, Tool } from "@modelcontextprotocol/sdk/types";
import type { Call } from "../../clients/call.ts";
import { type Client, PERSON } from "../../clients/client.ts";
import { parseArguments, plainSchema } from "../../common/arguments.ts";
import { CARD_PAGE, type CardAnswer, CHAT_KEY, partUri } from "../../common/chat_card.ts";
import { asFailure } from "../../common/failure.ts";
import { knownSecrets } from "../../common/secrets/known_secrets.ts";
import { CARD_OPERATIONS } from "../../operations/chat_card.ts";
import { hintsOf, type Operation, reads } from "../../operations/operation.ts";
import { readFramePage, readInlineScript } from "../../pictures/frame_page.ts";
import { CARD_RESOURCE, hasLiveCard } from "./apps.ts";

const OPERATIONS: readonly Operation[] = CARD_OPERATIONS;
const FRAMES = ["html", "plotly", "vega"];
const MODULES = ["typeset", "diagram"];

/** The person at an agent's cards. What they see, save and run is not the agent's, nor are its notices theirs. */
const persons = new WeakMap<Client, Client>();

function personAt({ client, workspace }: Call): Client {
  if (!persons.has(client)) {
    const person = workspace.newClient(client.grant, PERSON, client.linkToPanel);
    person.otherSources = () => client.otherSources();
    persons.set(client, person);
  }
  return persons.get(client)!;
}

/** Names the card on the tools that have one, and adds the card's own, which a host keeps from the model. */
export function withCards(client: Client, tools: readonly Tool[]): Tool[] {
  if (!tools.some(({ name }) => hasLiveCard(client, name))) return [...tools];
  return [
    ...tools.map((tool) =>
      hasLiveCard(client, tool.name) ? { ...tool, _meta: { ...tool._meta, ui: { resourceUri: CARD_PAGE } } } : tool
    ),
    ...OPERATIONS.map((operation) => ({
      name: operation.name,
      description: operation.description,
      inputSchema: plainSchema(operation.input),
      annotations: hintsOf(operation, client.grant),
      _meta: { ui: { visibility: ["app"] } },
    })),
  ];
}

/** Nothing if it is another tool. The answer is in `_meta`, which no model gets even from a host that lets one call. */
export async function callCardTool(name: string, args: unknown, call: Call): Promise<CallToolResult | undefined> {
  const operation = OPERATIONS.find((one) => one.name === name);
  if (!operation) return undefined;
  const client = personAt(call);
  // An old card may be the first to call on a new host.
  knownSecrets.addEnvironment(client.grant.env);
  let answer: CardAnswer<unknown>;
  try {
    if (!reads(operation)) client.requireWrite(`call ${name}`);
    answer = { data: await operation.run(parseArguments(operation, args), { ...call, client }) };
  } catch (error) {
    answer = { failure: asFailure(error).data };
  }
  client.notices.length = 0;
  const code = "failure" in answer ? answer.failure.code : undefined;
  const text = `${code ?? "ok"}: the answer is for the person's card.`;
  return { content: [{ type: "text", text }], ...code && { isError: true }, _meta: { [CHAT_KEY]: answer } };
}

export async function readCardResource(uri: string): Promise<ReadResourceResult["contents"][number] | undefined> {
  const { mimeType, _meta } = CARD_RESOURCE;
  if (uri === CARD_PAGE) return { uri, mimeType, _meta, text: (await readFramePage("card")).html };
  const module = MODULES.find((name) => uri === partUri(`${name}.js`));
  if (module) return { uri, mimeType: "text/javascript", text: await readInlineScript(module) };
  const frame = FRAMES.find((name) => uri === partUri(`frame_${name}.html`));
  return frame ? { uri, mimeType: "text/html", text: (await readFramePage(frame)).html } : undefined;
}
