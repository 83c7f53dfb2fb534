/** The state of Jupyter widgets, as a set of models that refer to each other by id. */
import { isRecord } from "../is_record.ts";
import type { MimeBundle } from "../notebook/format.ts";
import { WIDGET } from "../outputs/output_types.ts";

export type BufferPath = readonly (string | number)[];

/** A model's state, or a change to it. Binary values lie beside it, each with the place where it belongs. */
export interface ModelState {
  readonly state: Record<string, unknown>;
  readonly paths: readonly BufferPath[];
  readonly buffers: readonly Uint8Array[];
}

export type Models = ReadonlyMap<string, ModelState>;

/** The modules that the panel has itself. Any other is code from the kernel's environment. */
const OWN_MODULES = /^@jupyter-widgets\/(base|controls|output)$/;
const REFERENCE = /^(IPY_MODEL_|anywidget:)/;
const LONGEST_REFERENCE = 200;

/** The model that an output shows, if it shows one. */
export function shownModel(bundle: MimeBundle): string | undefined {
  const view = bundle[WIDGET];
  return isRecord(view) && typeof view.model_id === "string" ? view.model_id : undefined;
}

/** What the `data` of a comm message says of a model's state, if anything. */
export function stateIn(data: unknown, buffers: readonly Uint8Array[] = []): ModelState | undefined {
  if (!isRecord(data) || !isRecord(data.state)) return undefined;
  const paths = Array.isArray(data.buffer_paths) ? data.buffer_paths.filter(Array.isArray) : [];
  return { state: data.state, paths: paths.slice(0, buffers.length), buffers: buffers.slice(0, paths.length) };
}

export function keysOf({ state, paths }: ModelState): Set<unknown> {
  return new Set([...Object.keys(state), ...paths.map(([key]) => key)]);
}

export function changed(model: ModelState, change: ModelState): ModelState {
  const keys = keysOf(change);
  const isKept = (_: unknown, at: number): boolean => !keys.has(model.paths[at][0]);
  const state = { ...model.state };
  for (const [key] of change.paths) delete state[key];
  return {
    state: { ...state, ...change.state },
    paths: [...model.paths.filter(isKept), ...change.paths],
    buffers: [...model.buffers.filter(isKept), ...change.buffers],
  };
}

export function isOutputModel({ state }: ModelState): boolean {
  return state._model_module === "@jupyter-widgets/output";
}

export function isLink({ state }: ModelState): boolean {
  return state._model_name === "LinkModel" || state._model_name === "DirectionalLinkModel";
}

export function foreignModules({ state }: ModelState): string[] {
  return [state._model_module, state._view_module].filter((name) => typeof name === "string")
    .filter((name) => name !== "" && !OWN_MODULES.test(name));
}

/** For a file, or for a reader who may not run code. */
export function withoutPassword(model: ModelState): ModelState {
  return model.state._model_name === "PasswordModel" ? { ...model, state: { ...model.state, value: "" } } : model;
}

/** The ids of the models that a value names. */
export function referencesIn(value: unknown, models: Models, found = new Set<string>()): Set<string> {
  if (typeof value === "string" && value.length < LONGEST_REFERENCE) {
    const id = value.replace(REFERENCE, "");
    if (models.has(id)) found.add(id);
  } else if (typeof value === "object" && value !== null) {
    for (const item of Array.isArray(value) ? value : Object.values(value)) referencesIn(item, models, found);
  }
  return found;
}

/** The models that it takes to draw these, less those that are `known`. Nothing refers to a link, so those are sought. */
export function modelsFor(
  ids: Iterable<string>,
  models: Models,
  known: ReadonlySet<string> = new Set(),
): Map<string, ModelState> {
  const found = new Map<string, ModelState>();
  const add = (id: string): void => {
    const model = models.get(id);
    if (model && !known.has(id)) found.set(id, model);
  };
  for (const id of ids) add(id);
  if (found.size === 0) return found;
  const links = [...models].filter(([, model]) => isLink(model))
    .map(([id, { state }]) => ({ id, ends: referencesIn(state, models) }));
  for (const [id, { state }] of found) {
    referencesIn(state, models).forEach(add);
    for (const link of links) if (link.ends.has(id)) add(link.id);
  }
  return found;
}
