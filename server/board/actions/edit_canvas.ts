/** Takes in what a person does on a canvas. Changes go by id and key, so those of others stay. */
import { typedTextOf } from "../../common/board/caption.ts";
import { Failure } from "../../common/failure.ts";
import type { Call } from "../../clients/call.ts";
import { boardOf } from "../board.ts";
import type { CanvasEditor } from "../canvas_editor.ts";
import { checkItem } from "../checks.ts";
import { isSame, type ItemChange, type Json, withValues } from "../item_list.ts";
import type { CanvasChanged, ChangeSummary } from "../../common/board/types.ts";

type ItemPatch = Json & { readonly id: string; readonly unset?: readonly string[] };

interface CanvasPatch {
  readonly canvas?: string;
  readonly nudge?: boolean;
  readonly expected?: { readonly id: string; readonly text: string };
  readonly nodes?: readonly ItemPatch[];
  readonly edges?: readonly ItemPatch[];
  readonly removeNodes?: readonly string[];
  readonly removeEdges?: readonly string[];
}

const BOX_KEYS = ["x", "y", "width", "height"];
const CONTENT_KEYS: Record<string, string[]> = { text: ["text"], file: ["file"], link: ["url"] };
const END_KEYS = ["fromNode", "toNode"];

function valuesOf(kind: "node" | "edge", { id, unset = [], ...values }: ItemPatch): Json {
  return { ...Object.fromEntries(unset.map((key) => [key, undefined])), ...checkItem(kind, id, values) };
}

function requireKeys(id: string, item: Json, keys: readonly string[]): void {
  const missing = ["id", ...keys].filter((key) => item[key] === undefined);
  if (missing.length === 0) return;
  throw new Failure("invalid_arguments", `${JSON.stringify(id)} would have no ${missing.join(", ")}. Give it that.`);
}

function patchNode(canvas: CanvasEditor, patch: ItemPatch): void {
  const { id } = patch;
  const old = canvas.nodes.get(id);
  const values = valuesOf("node", patch);
  // What has no type is a change to a node that someone else has removed.
  if (!old && values.type === undefined) return;
  const node = withValues(old ?? { id }, values);
  requireKeys(id, node, [
    "type",
    ...BOX_KEYS,
    ...CONTENT_KEYS[node.type as string]?.filter((key) => !old || key in old) ?? [],
  ]);
  if (old?.noteboard?.kind === "heading" && !isSame(old, node)) {
    canvas.nodes.set(id, { ...values, text: node.text, noteboard: { ...node.noteboard as Json, kind: "text" } });
  } else canvas.nodes.set(id, values, !old && node.type === "group" ? 0 : undefined);
}

function patchEdge(canvas: CanvasEditor, patch: ItemPatch): void {
  const { id } = patch;
  const old = canvas.edges.get(id);
  const values = valuesOf("edge", patch);
  if (!old && END_KEYS.every((key) => values[key] === undefined)) return;
  requireKeys(id, withValues(old ?? { id }, values), END_KEYS);
  const missing = END_KEYS.map((key) => values[key] as string).find((end) =>
    end !== undefined && !canvas.nodes.get(end)
  );
  if (missing !== undefined) {
    throw new Failure(
      "not_found",
      `An edge cannot end at ${JSON.stringify(missing)}, which is not on ${canvas.name}. Add that first.`,
    );
  }
  canvas.edges.set(id, values);
}

function checkExpected(canvas: CanvasEditor, { expected }: CanvasPatch): void {
  const item = expected && (canvas.nodes.get(expected.id) ?? canvas.edges.get(expected.id));
  if (!item || typedTextOf(item) === expected.text) return;
  throw new Failure("revision_conflict", `The text of ${JSON.stringify(expected.id)} has changed. Read it again.`);
}

function isMove({ before, after }: ItemChange): boolean {
  return before !== null && after !== null &&
    Object.keys({ ...before, ...after }).every((key) => BOX_KEYS.includes(key));
}

function describe(canvas: CanvasEditor): ChangeSummary {
  const { nodes = [], edges = [] } = canvas.finish().changes ?? {};
  const changes = nodes.length > 0 ? nodes : edges;
  const verbs = new Set(changes.map(({ before, after }): ChangeSummary["verb"] => {
    if (!before || !after) return before ? "removed" : "added";
    return Object.keys(after).some((key) => key === "x" || key === "y") ? "moved" : "changed";
  }));
  const object = { count: changes.length, unit: changes === nodes ? "object" : "edge" } as const;
  return { verb: verbs.size === 1 ? [...verbs][0] : "changed", object, canvas: canvas.name };
}

export function editCanvas(patch: CanvasPatch, { client }: Call): Promise<CanvasChanged> {
  return boardOf(client).change(client, (pending) => {
    const canvas = pending.canvas(patch.canvas);
    checkExpected(canvas, patch);
    canvas.removeNodes(patch.removeNodes ?? []);
    for (const id of patch.removeEdges ?? []) canvas.edges.remove(id);
    for (const node of patch.nodes ?? []) patchNode(canvas, node);
    for (const edge of patch.edges ?? []) patchEdge(canvas, edge);
    pending.summary = describe(canvas);
    const { nodes = [], edges = [] } = canvas.finish().changes ?? {};
    if (patch.nudge && edges.length === 0 && nodes.every(isMove)) {
      pending.undoGroup = `nudging ${nodes.map(({ id }) => id).sort()}`;
    }
    return canvas.outcome;
  });
}
