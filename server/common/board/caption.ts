import type { CanvasEdge, CanvasNode } from "./types.ts";

/** What a person types on the canvas itself: free text, or the label of a group or an edge. */
export function typedTextOf(item: CanvasNode | CanvasEdge): string {
  return String((item.type === "text" ? item.text : item.label) ?? "");
}
