/** Widget state in a notebook's metadata, in the form that nbclient and JupyterLab save. */
import { isRecord } from "../is_record.ts";
import { joinText, type Metadata, type Output } from "../notebook/format.ts";
import { BLANK_DISPLAY } from "../notebook/widget_capture.ts";
import { bundleOf } from "../outputs/mime.ts";
import {
  foreignModules,
  isOutputModel,
  type Models,
  modelsFor,
  type ModelState,
  shownModel,
  withoutPassword,
} from "./models.ts";

const SAVED_STATE = "application/vnd.jupyter.widget-state+json";
const NONE: Models = new Map();
const read = new WeakMap<object, Models>();

/** The value for the metadata's `widgets`. */
export function savedState(models: Models): Record<string, unknown> {
  const entries = [...models].map(([id, model]) => {
    const { state, paths, buffers } = withoutPassword(model);
    const encoded = buffers.map((bytes, at) => ({ data: bytes.toBase64(), encoding: "base64", path: paths[at] }));
    return [id, {
      model_name: state._model_name,
      model_module: state._model_module,
      model_module_version: state._model_module_version,
      state,
      ...encoded.length > 0 && { buffers: encoded },
    }];
  });
  return { [SAVED_STATE]: { state: Object.fromEntries(entries), version_major: 2, version_minor: 0 } };
}

/** A model that is damaged is left out. */
export function savedModels({ widgets }: Metadata): Models {
  const saved = isRecord(widgets) ? widgets[SAVED_STATE] : undefined;
  if (!isRecord(saved)) return NONE;
  if (!read.has(saved)) {
    // Colab leaves out a level.
    const entries = Object.entries(isRecord(saved.state) ? saved.state : saved);
    read.set(saved, new Map(entries.flatMap(([id, entry]) => readModel(entry).map((model) => [id, model] as const))));
  }
  return read.get(saved)!;
}

function readModel(entry: unknown): ModelState[] {
  if (!isRecord(entry) || !isRecord(entry.state)) return [];
  const { model_name: _model_name, model_module: _model_module, model_module_version: _model_module_version } = entry;
  const stored = (Array.isArray(entry.buffers) ? entry.buffers : []).filter((one) => Array.isArray(one?.path));
  try {
    return [{
      // JupyterLab leaves out of `state` what has its default value.
      state: { _model_name, _model_module, _model_module_version, ...entry.state },
      paths: stored.map(({ path }) => path),
      buffers: stored.map(({ encoding, data }) =>
        encoding === "hex" ? Uint8Array.fromHex(data) : Uint8Array.fromBase64(data)
      ),
    }];
  } catch {
    return [];
  }
}

/** What it takes to draw a model with no kernel. Undefined if it is missing, or needs code that is not our own. */
export function drawableModels(id: string, models: Models): Models | undefined {
  const needed = modelsFor([id], models);
  return needed.size > 0 && needed.values().every((model) => foreignModules(model).length === 0) ? needed : undefined;
}

export function outputsOf(model: ModelState): Output[] {
  const { outputs } = model.state;
  return isOutputModel(model) && Array.isArray(outputs) ? outputs.filter(isRecord) as Output[] : [];
}

/** A cell holds a copy of what its Output widgets captured. This blanks the copies, for one who draws the saved widgets. */
export function withoutCopies(outputs: readonly Output[], metadata: Metadata): readonly Output[] {
  const models = savedModels(metadata);
  if (models.size === 0) return outputs;
  const drawn = outputs.flatMap((output) => shownModel(bundleOf(output)) ?? [])
    .flatMap((id) => [...drawableModels(id, models)?.values() ?? []]);
  const captured = drawn.flatMap(outputsOf).map(contentOf);
  if (captured.length === 0) return outputs;
  return outputs.map((output) => {
    const at = captured.indexOf(contentOf(output));
    if (at < 0) return output;
    captured.splice(at, 1);
    return output.output_type === "stream" ? { ...output, text: "" } : BLANK_DISPLAY;
  });
}

/** The same for an output in a cell, whose text is split into lines, as for one in a widget. */
function contentOf(output: Output): string {
  if (output?.output_type === "stream") return `${output.name} ${joinText(output.text)}`;
  if (output?.output_type === "error") return `${output.ename} ${output.evalue}`;
  const bundle = bundleOf(output);
  return shownModel(bundle) ?? JSON.stringify(Object.keys(bundle).sort().map((mime) => joinText(bundle[mime]).trim()));
}
