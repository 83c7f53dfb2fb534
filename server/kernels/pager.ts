import { isRecord, listOf, recordOf } from "../common/is_record.ts";
import type { KernelMessage } from "./kernel.ts";

/** Help such as `len?` comes in an `execute_reply`, meant for a pager. This makes outputs of it, as JupyterLab does. */
export function pagedOutputs({ payload }: Record<string, unknown>): KernelMessage[] {
  return listOf(payload).map(recordOf)
    .filter(({ source }) => source === "page")
    .map(({ data }) => ({ type: "display_data", content: { data, transient: { paged: true } } }));
}

/** The sidecar has no pager, and marks its help in the same way. */
export function isPaged({ content }: KernelMessage): boolean {
  return isRecord(content.transient) && content.transient.paged === true;
}
