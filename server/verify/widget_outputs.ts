/** Jupyter saves what an Output widget shows in the notebook's metadata, and not in the cell. This compares that. */
import { isRecord } from "../common/is_record.ts";
import { joinText, type Metadata, type Output } from "../common/notebook/format.ts";
import { OutputCollector } from "../common/notebook/output_collector.ts";
import { bundleOf, WIDGET } from "../common/outputs/mime.ts";
import type { KernelMessage } from "../kernels/kernel.ts";

type Json = Record<string, unknown>;

const SAVED_STATE = "application/vnd.jupyter.widget-state+json";

const recordOf = (value: unknown): Json => isRecord(value) ? value : {};
const listOf = (value: unknown): unknown[] => Array.isArray(value) ? value : [];

/** The ids of the widgets that these outputs show, and of those inside them. */
function widgetsIn(outputs: readonly Output[], stateOf: (id: unknown) => Json): unknown[] {
  const ids = new Set(outputs.flatMap((output) => recordOf(bundleOf(output)[WIDGET]).model_id ?? []));
  for (const id of ids) for (const child of listOf(stateOf(id).children)) ids.add(`${child}`.replace("IPY_MODEL_", ""));
  return [...ids];
}

/** The sidecar does not pass on that a widget was cleared. But what it shows is always the end of what it was sent. */
function endAsLongAs(stored: readonly Output[], sent: readonly Output[]): Output[] {
  const end = sent.slice(-stored.length);
  const [first, model] = [end[0], stored[0]];
  if (first.output_type !== "stream" || model.output_type !== "stream") return end;
  const lineCount = joinText(model.text).split("\n").length;
  return end.with(0, { ...first, text: joinText(first.text).split("\n").slice(-lineCount).join("\n") });
}

export class WidgetOutputs {
  readonly #saved: Json;
  readonly #states = new Map<unknown, Json>();
  readonly #captured = new Map<unknown, OutputCollector>();

  constructor({ widgets }: Metadata) {
    const saved = recordOf(recordOf(widgets)[SAVED_STATE]);
    // Colab leaves out a level.
    this.#saved = recordOf(saved.state ?? saved);
  }

  /** Takes every message of the run, with the widget that captured it. */
  follow({ type, content }: KernelMessage, widget: unknown): void {
    if (type === "comm_open" || type === "comm_msg") {
      const { comm_id: id, data } = content;
      this.#states.set(id, { ...this.#states.get(id), ...recordOf(recordOf(data).state) });
    } else if (widget !== undefined && (type !== "update_display_data" || !(WIDGET in recordOf(content.data)))) {
      if (!this.#captured.has(widget)) this.#captured.set(widget, new OutputCollector());
      // After a clearing, the sidecar sends a display as an update of the one that was in its place.
      this.#captured.get(widget)!.apply({ type: type.replace("update_", ""), content });
    }
  }

  /**
   * Once the run has ended, the saved and the fresh content of each Output widget that a cell shows. There is none if a
   * person had moved the controls before saving, since the content then answers another question.
   */
  pairs(stored: readonly Output[], fresh: readonly Output[]): [stored: Output[], fresh: Output[]][] {
    const savedState = (id: unknown): Json => recordOf(recordOf(this.#saved[String(id)]).state);
    const freshState = (id: unknown): Json => this.#states.get(id) ?? {};
    const [saved, ids] = [widgetsIn(stored, savedState).map(savedState), widgetsIn(fresh, freshState)];
    const wasMoved = (state: Json, at: number): boolean =>
      ["value", "index"].some((key) =>
        key in state && JSON.stringify(state[key]) !== JSON.stringify(freshState(ids[at])[key])
      );
    if (saved.some(wasMoved)) return [];
    return saved.flatMap(({ outputs }, at) => {
      const [shown, sent] = [listOf(outputs).filter(isRecord) as Output[], this.#captured.get(ids[at])?.outputs()];
      return shown.length > 0 && sent?.length ? [[shown, endAsLongAs(shown, sent)]] : [];
    });
  }
}
