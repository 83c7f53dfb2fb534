/** Turns a tool's MCP result into what DSH shows the model and the page. */
import { Buffer } from "node:buffer";
import { isAbsolute, relative, resolve, sep } from "node:path";
import { fullPath, isOnServer } from "./address.ts";
import type { Arguments, Block, Context, Execution } from "./harness.ts";
import type { Root } from "./roots.ts";

type Image = { type: "image"; mimeType: string; data: string };

export interface McpResult {
  readonly content: (Image | { type: "text"; text: string })[];
  readonly isError?: boolean;
}

/** What a card needs to show a result and to open it in the panel. Paths are from the root, or name a server. */
export interface ResultMeta {
  readonly rootKey: string;
  readonly path?: string;
  readonly cellIds: string[];
  readonly figures: string[];
}

export interface Result {
  readonly content: Block[];
  readonly meta: ResultMeta;
}

const CELL_HEADING = /^\[\d+\] \w+ id=(\S+) rev=\w+\b(?! deleted$)/gm;
const FIGURE_NOTE = /^Figure from .*: (\.notebench\/figures\/\S+)$/gm;

function metaOf(root: Root, args: Arguments, text: string): ResultMeta {
  const given = fullPath(args, args.to && args.action ? "to" : "path") ?? "";
  const path = isOnServer(given) ? given : relative(root.path, resolve(root.path, given));
  const canOpen = /\.ipynb$/i.test(path) && !isAbsolute(path) && args.action !== "delete";
  const found = (pattern: RegExp): string[] => [...new Set([...text.matchAll(pattern)].map((match) => match[1]))];
  return {
    rootKey: root.key,
    ...canOpen && { path: path.replaceAll(sep, "/") },
    cellIds: found(CELL_HEADING),
    figures: found(FIGURE_NOTE),
  };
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

/** As advice, and not in a command of uv's. */
const PYTHON_FLAG = /(?<=\b(?:with|or|Correct) )--python(?: or NOTEBENCH_PYTHON)?/g;

/** In DSH, the plugin gives these flags and the user cannot. */
function withHarnessAdvice(error: string): string {
  return error.replace("drop --read-only", "change DSH's permission mode")
    .replace("change --root", "ask the user for a conversation in a workspace that holds it")
    .replace(PYTHON_FLAG, "the Python in notebench's settings card (Settings, Plugins)");
}

const NO_VALUES = /^This connection is read-only, so values are left out\.$/m;
const WAY_TO_VALUES = "Values are left out, since showing one runs code. Outside Read Only, name shows a variable's.";

/** Throws an error result, which is how DSH marks one. */
export async function toResult(
  ctx: Context,
  { content, isError }: McpResult,
  { root, args, execution }: { root: Root; args: Arguments; execution: Execution },
): Promise<Result> {
  const text = content.flatMap((block) => block.type === "text" ? block.text : []).join("\n");
  if (isError) throw new Error(withHarnessAdvice(text));
  const images = content.filter((block) => block.type === "image");
  return {
    content: [
      { type: "text", text: text.replace(NO_VALUES, WAY_TO_VALUES) },
      ...images.length > 0 ? await attach(ctx, execution, images) : [],
    ],
    meta: metaOf(root, args, text),
  };
}
