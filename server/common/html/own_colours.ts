/** Whoever gives content colours has a white page in mind. This keeps such content readable on a dark one. */
import type { Document, Element } from "domhandler";
import { DomUtils } from "htmlparser2";
import { isAllowedStyleValue } from "./allowlist.ts";

const NO_COLOUR = /^(?:none|transparent|inherit|initial|unset|currentcolor)?\s*(?:!important)?$/i;
const INK = /^color$/;
const GROUND = /^background(?:-color|-image)?$/;

/**
 * Says whether the content needs white paper under it. Prose that only colours some words does not, since a white
 * card for one red word would glare: its inks are marked, for the style sheet to lighten.
 */
export function fitColours(document: Document, kind: "prose" | "rich"): boolean {
  const elements = DomUtils.findAll(() => true, document.children);
  const inked = elements.filter(inkOf);
  if (elements.some(groundOf) || (kind === "rich" && inked.length > 0)) return true;
  for (const element of inked) {
    const { attribs } = element;
    attribs.style = `--own:${inkOf(element)!.replace(/!important/i, "")};${
      attribs.style?.replace(/!important/gi, "") ?? ""
    }`;
    attribs.class = `own-ink ${attribs.class ?? ""}`;
  }
  return false;
}

function inkOf(element: Element): string | undefined {
  const { name, attribs } = element;
  // Browsers take a `<font>`'s hexadecimal colour without its `#`.
  const attribute = name === "font" ? attribs.color?.replace(/^[\da-f]{6}$/i, "#$&") : name === "g" && attribs.fill;
  return colourAmong(attribute || "", ...declared(element, INK));
}

function groundOf(element: Element): string | undefined {
  const { attribs } = element;
  return colourAmong(
    attribs.bgcolor ?? "",
    "data-bgcolor" in attribs ? attribs.fill : "",
    ...declared(element, GROUND),
  );
}

function declared({ attribs }: Element, property: RegExp): string[] {
  return (attribs.style?.split(";") ?? []).map((declaration) => declaration.split(":"))
    .flatMap(([name, value = ""]) => property.test(name.trim().toLowerCase()) ? value.trim() : []);
}

function colourAmong(...values: string[]): string | undefined {
  return values.findLast((value = "") => !NO_COLOUR.test(value) && isAllowedStyleValue(value));
}
