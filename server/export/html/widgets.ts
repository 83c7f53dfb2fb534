import type { Metadata, MimeBundle, Output } from "../../common/notebook/format.ts";
import { bundleOf } from "../../common/outputs/mime.ts";
import { isOutputModel, type ModelState, shownModel } from "../../common/widgets/models.ts";
import { drawableModels, outputsOf, savedModels, savedState } from "../../common/widgets/saved_state.ts";
import { withoutCode } from "../selection.ts";

export type OutputRenderer = (output: Output) => Promise<string>;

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
  return { id, widgets: savedState(models) };
}
