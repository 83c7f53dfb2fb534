/** Jupyter saves what an Output widget shows in the notebook's metadata, and not in the cell. This compares that. */
import { isRecord, listOf, recordOf } from "../common/is_record.ts";
import type { Metadata, Output } from "../common/notebook/format.ts";
import { OutputCollector } from "../common/notebook/output_collector.ts";
import { bundleOf, WIDGET } from "../common/outputs/mime.ts";
import { type Models, shownModel } from "../common/widgets/models.ts";
import { savedModels } from "../common/widgets/saved_state.ts";
import type { KernelMessage } from "../kernels/kernel.ts";

type Json = Record<string, unknown>;

/** The ids of the widgets that these outputs show, and of those inside them. */
function widgetsIn(outputs: readonly Output[], stateOf: (id: unknown) => Json): unknown[] {
  const ids = new Set(outputs.flatMap((output) => shownModel(bundleOf(output)) ?? []));
  for (const id of ids) for (const child of listOf(stateOf(id).children)) ids.add(`${child}`.replace("IPY_MODEL_", ""));
  return [...ids];
}

export class WidgetOutputs {
  readonly #saved: Models;
  readonly #states = new Map<unknown, Json>();
  readonly #captured = new Map<unknown, OutputCollector>();

  constructor(metadata: Metadata) {
    this.#saved = savedModels(metadata);
  }

  /** Takes every message of the run, with the widget that captured it. */
  follow({ type, content }: KernelMessage, widget: unknown): void {
    if (type === "comm_open" || type === "comm_msg") {
      const { comm_id: id, data } = content;
      this.#states.set(id, { ...this.#states.get(id), ...recordOf(recordOf(data).state) });
    } else if (widget !== undefined && (type !== "update_display_data" || !(WIDGET in recordOf(content.data)))) {
      if (!this.#captured.has(widget)) this.#captured.set(widget, new OutputCollector());
      this.#captured.get(widget)!.apply({ type, content });
    }
  }

  /**
   * Once the run has ended, the saved and the fresh content of each Output widget that a cell shows. There is none if a
   * person had moved the controls before saving, since the content then answers another question.
   */
  pairs(stored: readonly Output[], fresh: readonly Output[]): [stored: Output[], fresh: Output[]][] {
    const savedState = (id: unknown): Json => this.#saved.get(String(id))?.state ?? {};
    const freshState = (id: unknown): Json => this.#states.get(id) ?? {};
    const [saved, ids] = [widgetsIn(stored, savedState).map(savedState), widgetsIn(fresh, freshState)];
    const wasMoved = (state: Json, at: number): boolean =>
      ["value", "index"].some((key) =>
        key in state && JSON.stringify(state[key]) !== JSON.stringify(freshState(ids[at])[key])
      );
    if (saved.some(wasMoved)) return [];
    return saved.flatMap(({ outputs }, at) => {
      const [shown, sent] = [listOf(outputs).filter(isRecord) as Output[], this.#captured.get(ids[at])?.outputs()];
      return shown.length > 0 && sent?.length ? [[shown, sent]] : [];
    });
  }
}
