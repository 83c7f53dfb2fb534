import { isRecord } from "../is_record.ts";
import type { Output } from "./format.ts";

/** Shows nothing, and keeps the numbering of the outputs after it. */
export const BLANK_DISPLAY: Output = { output_type: "display_data", data: {}, metadata: {} };

/** Follows which of ipywidgets' Output widgets is capturing an execution's outputs. */
export class WidgetCapture {
  #capturing: unknown[] = [];

  /** The id of the innermost one, if any. */
  get widget(): unknown {
    return this.#capturing.at(-1);
  }

  /** Takes a `comm_msg`'s content. A widget announces a capture by setting its `msg_id`, and ends it by emptying that. */
  follow({ comm_id: id, data }: Record<string, unknown>): void {
    if (!isRecord(data) || !isRecord(data.state) || !("msg_id" in data.state)) return;
    this.#capturing = this.#capturing.filter((other) => other !== id);
    if (data.state.msg_id) this.#capturing.push(id);
  }
}
