/** Turns a tool's MCP result into what DSH shows the model and the page. */
import { Buffer } from "node:buffer";
import { isAbsolute, relative, resolve, sep } from "node:path";
import { fullPath, isOnServer } from "./address.ts";
import type { Arguments, Block, Context, Execution } from "./harness.ts";
import { withHarnessAdvice, withoutImageNumbers, withWayToValues } from "./replies/advice.ts";
import type { Root } from "./roots.ts";

type Image = { type: "image"; mimeType: string; data: string };

export interface McpResult {
  readonly content: (Image | { type: "text"; text: string })[];
  readonly isError?: boolean;
}

/** What a card needs to open a result in the panel. The path is from the root, or names a server. */
export interface ResultMeta {
  readonly rootKey: string;
  readonly path?: string;
}

export interface Result {
  readonly content: Block[];
  readonly meta: ResultMeta;
}

export function textOf({ content }: McpResult): string {
  return content.flatMap((block) => block.type === "text" ? block.text : []).join("\n");
}

function metaOf(root: Root, args: Arguments): ResultMeta {
  const given = fullPath(args, args.to && args.action ? "to" : "path") ?? "";
  const path = isOnServer(given) ? given : relative(root.path, resolve(root.path, given));
  const canOpen = /\.ipynb$/i.test(path) && !isAbsolute(path) && args.action !== "delete";
  return { rootKey: root.key, ...canOpen && { path: path.replaceAll(sep, "/") } };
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

/** Throws an error result, which is how DSH marks one. */
export async function toResult(
  ctx: Context,
  reply: McpResult,
  { root, args, execution }: { root: Root; args: Arguments; execution: Execution },
): Promise<Result> {
  if (reply.isError) throw new Error(withHarnessAdvice(textOf(reply)));
  const images = reply.content.filter((block) => block.type === "image");
  const attached = images.length > 0 ? await attach(ctx, execution, images) : [];
  const whole = withWayToValues(textOf(reply));
  const text = attached[0]?.type === "text" ? withoutImageNumbers(whole) : whole;
  return { content: [{ type: "text", text }, ...attached], meta: metaOf(root, args) };
}
