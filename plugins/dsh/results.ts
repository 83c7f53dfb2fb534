/** Turns a tool's MCP results into what DSH shows the model and the page. */
import { Buffer } from "node:buffer";
import type { CallPlan } from "../../server/common/call_plan.ts";
import { type Card, CARD_KEY, mergeCells } from "../../server/common/card.ts";
import { withHarnessAdvice, withoutImageNumbers, withWayToValues } from "./advice.ts";
import type { Block, Context, Execution } from "./harness.ts";

type Image = { type: "image"; mimeType: string; data: string };

export interface McpResult {
  readonly content: (Image | { type: "text"; text: string })[];
  readonly isError?: boolean;
  readonly _meta?: { readonly [CARD_KEY]?: Card };
}

/** What DSH keeps of a call for the page. The first release stored `path`, and no card. */
export interface ResultMeta {
  readonly rootKey: string;
  readonly path?: string;
  readonly card?: Card;
}

export interface Result {
  readonly content: Block[];
  readonly meta: ResultMeta;
}

export function textOf({ content }: McpResult): string {
  return content.flatMap((block) => block.type === "text" ? block.text : []).join("\n");
}

export function cardOf({ _meta }: McpResult): Card {
  return _meta?.[CARD_KEY] ?? { cells: [] };
}

function withCard(text: string, card: Card, isError?: boolean): McpResult {
  return { content: [{ type: "text", text }], isError, _meta: { [CARD_KEY]: card } };
}

/** Its card keeps the code that the person was asked about. */
export function refused(text: string, { path, code = [] }: CallPlan): McpResult {
  const cells = code.map((cell) => ({ ...cell, marks: ["notRun" as const], outputs: [] }));
  return withCard(text, { path, outcome: "refused", cells }, true);
}

export function stopped(result: McpResult): McpResult {
  const card = { ...cardOf(result), outcome: "stopped" } as const;
  if (cardOf(result).outcome === "refused") return { ...result, _meta: { [CARD_KEY]: card } };
  const text = "stopped: The user stopped this call. What it had done is kept, so do not send it again as it is.";
  return withCard(`${text}\n${textOf(result)}`, card, true);
}

/** A run that ended at changed code, and what became of the rest once the person had been asked about it. */
export function resumed(first: McpResult, rest: McpResult): McpResult {
  const text = `${textOf(first)}\n\nThe user was asked about the cells that were not run, as they are now:`;
  const cells = mergeCells([...cardOf(first).cells, ...cardOf(rest).cells]);
  const card = {
    ...cardOf(first),
    outcome: undefined,
    failure: undefined,
    unapproved: undefined,
    ...cardOf(rest),
    cells,
  };
  const images = first.content.filter(({ type }) => type === "image");
  return { ...withCard(text, card, rest.isError), content: [{ type: "text", text }, ...images, ...rest.content] };
}

/** An image fails the turn, and the next, of a model that takes only text. So any doubt leaves it out. */
async function attach(ctx: Context, { agent }: Execution, images: Image[]): Promise<Block[]> {
  try {
    const route = agent?.session.requestHeader()?.config;
    const model = route && await ctx.get("llm")?.resolveModelInfo(route.provider, route.model);
    if (!model?.inputModalities?.includes("image")) throw new Error("this model takes only text");
    return await Promise.all(images.map(async ({ data, mimeType }): Promise<Block> => {
      const image = { data: Buffer.from(data, "base64"), mediaType: mimeType };
      return { type: "image", attachment: await ctx.get("attachments")!.saveImage(image) };
    }));
  } catch (error) {
    const text = `No image is attached: ${(error as Error).message}. To check a figure, print the numbers behind it.`;
    return [{ type: "text", text }];
  }
}

/** DSH refuses a value with `undefined` in it. */
export function metaOf(rootKey: string, reply: McpResult): ResultMeta {
  return JSON.parse(JSON.stringify({ rootKey, card: cardOf(reply) }));
}

/** Throws for an error result, which is how DSH marks one. */
export async function contentOf(ctx: Context, reply: McpResult, execution: Execution): Promise<Block[]> {
  if (reply.isError) throw new Error(withoutImageNumbers(withHarnessAdvice(textOf(reply))));
  const images = reply.content.filter((block) => block.type === "image");
  const attached = images.length > 0 ? await attach(ctx, execution, images) : [];
  const whole = withWayToValues(textOf(reply));
  const text = attached[0]?.type === "text" ? withoutImageNumbers(whole) : whole;
  return [{ type: "text", text }, ...attached];
}
