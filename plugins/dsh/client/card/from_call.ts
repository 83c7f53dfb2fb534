/** What a card can take from the call itself, where DSH has no card of the server's for it. */
import { publicPart } from "../../../../server/common/pasted_url.ts";
import { textOf } from "../../../../ui/card/written.ts";
import { fullPath } from "../../address.ts";
import type { Arguments } from "../../harness.ts";
import type { ToolBlock } from "../dsh.ts";

/** The first release stored no outputs, and its replies name the files of their figures. */
const FIGURE_FILE = /^Figure from .*: (\.notebench\/figures\/\S+)$/gm;

export function parsed<Value>(json = "{}"): Partial<Value> {
  try {
    return JSON.parse(json) ?? {};
  } catch {
    return {};
  }
}

export function argumentsOf({ argsRaw, call }: ToolBlock): Arguments {
  return parsed(argsRaw ?? call?.argsRaw);
}

export function replyOf({ content }: ToolBlock): string | undefined {
  return content?.flatMap(({ text }) => text ?? []).join("\n").trimEnd();
}

export function subjectOf(args: Arguments): string | undefined {
  try {
    return fullPath(args) ?? (args.url ? publicPart(String(args.url)) : textOf(args.server) ?? textOf(args.query));
  } catch {
    // What is no URL may still have a token in it.
    return undefined;
  }
}

export function figuresIn(reply = ""): string[] {
  return [...reply.matchAll(FIGURE_FILE)].map(([, path]) => path);
}
