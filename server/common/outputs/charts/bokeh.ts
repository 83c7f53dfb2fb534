import { isRecord } from "../../is_record.ts";
import { chartLine, dig, textOf } from "./describe.ts";

export function summarizeBokeh(documents: unknown): string {
  const models = [...modelsIn(documents)];
  const named = (name: string): unknown[] => models.filter((model) => nameOf(model) === name);
  const title = named("Title").map((model) => dig(model, "attributes", "text")).find(Boolean);
  return chartLine("Bokeh", title, named("GlyphRenderer"), (renderer) => {
    const id = dig(renderer, "attributes", "glyph", "id");
    return nameOf(models.find((model) => dig(model, "id") === id));
  });
}

/** Bokeh 3 nests its models and gives each a `name`; Bokeh 2 lists them and gives each a `type`. */
function nameOf(model: unknown): string {
  return textOf(dig(model, "name") ?? dig(model, "type"));
}

function* modelsIn(value: unknown): Generator<unknown> {
  if (isRecord(value) && "attributes" in value) yield value;
  if (typeof value !== "object" || value === null) return;
  for (const inner of Object.values(value)) if (typeof inner === "object") yield* modelsIn(inner);
}
