import type { KernelMessage } from "../../kernels/kernel.ts";
import { fingerprint } from "../../common/notebook/fingerprint.ts";
import { joinText, type Output } from "../../common/notebook/format.ts";

export function messageFor({ output_type: type, ...content }: Output): KernelMessage {
  return { type, content: "text" in content ? { ...content, text: joinText(content.text) } : content };
}

/** The messages by which a kernel would have turned one list of outputs into the other. */
export function messagesBetween(before: readonly Output[], after: readonly Output[]): KernelMessage[] {
  const differs = before.findIndex((output, at) => fingerprint(output) !== fingerprint(after[at]));
  const added = after.slice(before.length).map(messageFor);
  if (differs < 0) return added;
  const [old, now] = [before[differs], after.at(differs)];
  if (differs === before.length - 1 && old.output_type === "stream" && now?.output_type === "stream") {
    const [had, has] = [joinText(old.text), joinText(now.text)];
    if (old.name === now.name && has.startsWith(had)) {
      return [messageFor({ ...now, text: has.slice(had.length) }), ...added];
    }
  }
  return [{ type: "clear_output", content: {} }, ...after.map(messageFor)];
}
