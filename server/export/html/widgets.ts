import { formulasInText } from "../../common/html/formulas.ts";
import { escapeHtml } from "../../common/html/text.ts";
import type { Metadata, MimeBundle, Output } from "../../common/notebook/format.ts";
import { bundleOf } from "../../common/outputs/mime.ts";
import { isOutputModel, type ModelState, shownModel } from "../../common/widgets/models.ts";
import { drawableModels, outputsOf, savedModels, savedState } from "../../common/widgets/saved_state.ts";
import { withoutCode } from "../selection.ts";

/** `isLabel` marks a part of a control's label, which means nothing where the control is not drawn. */
export type OutputRenderer = (output: Output, isLabel?: boolean) => Promise<string>;

/** A widget in its last state, for its frame. That has no renderer of its own here, so outputs go as their HTML. */
export async function widgetSpec(bundle: MimeBundle, metadata: Metadata, render: OutputRenderer): Promise<unknown> {
  const id = shownModel(bundle);
  const needed = id === undefined ? undefined : drawableModels(id, savedModels(metadata));
  if (!needed) return undefined;
  const asHtml = async (output: Output): Promise<Output> =>
    needed.has(shownModel(bundleOf(output))!) ? output : {
      output_type: "display_data",
      data: { "text/html": `<div class="output">${await render(output)}</div>` },
      metadata: {},
    };
  const models = new Map<string, ModelState>(needed);
  for (const [key, model] of needed) {
    if (!isOutputModel(model)) continue;
    models.set(key, {
      ...model,
      state: { ...model.state, outputs: await Array.fromAsync(withoutCode(outputsOf(model)), asHtml) },
    });
  }
  return { id, widgets: savedState(models), formulas: await typesetLabels(needed.values(), render) };
}

/** The HTML of each formula in the widgets' labels, by its source. */
async function typesetLabels(models: Iterable<ModelState>, render: OutputRenderer): Promise<Record<string, string>> {
  const formulas: Record<string, string> = {};
  for (const { state } of models) {
    const showsValue = ["LabelModel", "HTMLMathModel"].includes(String(state._model_name));
    for (const text of [state.description, showsValue && state.value, state._options_labels].flat()) {
      if (typeof text !== "string") continue;
      for (const source of formulasInText(text).map(({ start, end }) => text.slice(start, end))) {
        const data = { "text/html": escapeHtml(source) };
        formulas[source] ??= await render({ output_type: "display_data", data, metadata: {} }, true);
      }
    }
  }
  return formulas;
}
