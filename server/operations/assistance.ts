/** What an editor asks while the person types. */
import * as z from "zod";
import { joinText } from "../common/notebook/format.ts";
import { isRecord } from "../common/is_record.ts";
import { type Call, notebookAt } from "../clients/call.ts";
import { defineOperation, notebookPath } from "./operation.ts";

const MAX_MATCHES = 1_000;
const MAX_HELP_LENGTH = 100_000;

const atCursor = z.strictObject({ path: notebookPath, code: z.string(), cursor: z.number().int().min(0) });

/** Asks an idle kernel. Jupyter counts code points where JavaScript counts UTF-16 units. */
async function ask(
  type: string,
  { path, code, cursor }: z.output<typeof atCursor>,
  call: Call,
): Promise<Record<string, unknown>> {
  const { kernelState, slot } = notebookAt(call, path);
  if (kernelState !== "idle" || !slot.isOpenTo(call.client)) return {};
  return await slot.kernel!.request(type, { code, cursor_pos: [...code.slice(0, cursor)].length });
}

export const completeCode = defineOperation({
  name: "complete_code",
  description: "Completes the code at the cursor from the kernel's own names.",
  // Looking up an attribute can run a property.
  effect: "write",
  input: atCursor,
  async run(input, call): Promise<{ matches: { text: string; type?: string }[]; start: number; end: number }> {
    const { matches, cursor_start: start, cursor_end: end, metadata } = await ask("complete_request", input, call);
    if (!Array.isArray(matches)) return { matches: [], start: input.cursor, end: input.cursor };
    const details = (isRecord(metadata) && metadata._jupyter_types_experimental) as { type?: string }[] | undefined;
    const offset = (codePoints: unknown): number => [...input.code].slice(0, Number(codePoints)).join("").length;
    return {
      matches: matches.slice(0, MAX_MATCHES).map((text, at) => ({ text: String(text), type: details?.[at]?.type })),
      start: offset(start),
      end: offset(end),
    };
  },
});

export const inspectCode = defineOperation({
  name: "inspect_code",
  description: "Gives the kernel's help on the name at the cursor.",
  effect: "write",
  input: atCursor,
  async run(input, call): Promise<{ text?: string }> {
    const { data } = await ask("inspect_request", input, call);
    return { text: (isRecord(data) && joinText(data["text/plain"]).slice(0, MAX_HELP_LENGTH)) || undefined };
  },
});

export const setSelection = defineOperation({
  name: "set_selection",
  description: "Says which notebook and cell the person has selected, for kernel_status to tell agents.",
  effect: "read",
  input: z.strictObject({
    path: notebookPath.optional(),
    cellId: z.string().max(64).optional(),
    isTyping: z.boolean().optional().describe("They have typed in that cell, and are still in it"),
  }),
  run({ path, ...where }, call): Promise<Record<string, never>> {
    call.client.selection = path === undefined
      ? undefined
      : { notebook: notebookAt(call, path), ...where, at: Date.now() };
    return Promise.resolve({});
  },
});
