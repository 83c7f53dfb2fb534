import { type Element, isTag } from "domhandler";
import { isAllowedStyleValue } from "../html/allowlist.ts";

const COLOUR = /^(?:color|background(?:-color|-image)?)$/;
const EMPHASIS = /^(?:font-(?:weight|style)|text-decoration)$/;

/**
 * The colours that a table's cell has of its own, or from its row or table, as one inline style. Emphasis counts only
 * in a pandas Styler, where somebody chose it: Julia makes every row's number bold.
 */
export function cellStyleOf(cell: Element, isStyler: boolean): string {
  const lineage = [cell];
  while (lineage[0].name !== "table" && lineage[0].parent && isTag(lineage[0].parent)) {
    lineage.unshift(lineage[0].parent);
  }
  const settings = new Map<string, string>();
  for (const { attribs: { bgcolor, style = "" } } of lineage) {
    for (const declaration of [...bgcolor ? [`background-color:${bgcolor}`] : [], ...style.split(";")]) {
      const [name, setting = ""] = declaration.split(":");
      const [property, value] = [name.trim().toLowerCase(), setting.replace(/\s+/g, " ").trim()];
      const marksValue = COLOUR.test(property) || (isStyler && EMPHASIS.test(property));
      if (!marksValue || !value || /["']/.test(value) || !isAllowedStyleValue(value)) continue;
      // The order counts, since `background` resets `background-color`.
      settings.delete(property);
      settings.set(property, value);
    }
  }
  return [...settings].map((setting) => setting.join(":")).join(";");
}
