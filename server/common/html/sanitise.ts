import { type ChildNode, Element, isTag, isText, type ParentNode, Text } from "domhandler";
import { DomUtils, parseDocument } from "htmlparser2";
import xssModule from "xss";
import { exactCell, type FrameStyle, frameStyleOf, withPlainSpaces } from "../outputs/exact_text.ts";
import { SVG } from "../outputs/mime.ts";
import { STYLED_CELL } from "../outputs/styled_cells.ts";
import { figureUri, type ImageResolver } from "./images.ts";
import type { CellContext } from "./markup.ts";
import { fitColours } from "./own_colours.ts";
import {
  ALLOWED_CLASS,
  ALLOWED_LINK,
  ALLOWED_SOURCE,
  ALLOWED_STYLE,
  ALLOWED_TAGS,
  DROPPED_TAGS,
  isAllowedStyleValue,
} from "./allowlist.ts";
import { tellingSheets } from "./telling_sheets.ts";

// The package is CommonJS, and its types describe named exports that only its default export has.
const xss = xssModule as unknown as typeof import("xss");

/** Browsers stop nesting at about this depth too. */
const MOST_DEPTH = 400;

const filter = new xss.FilterXSS({
  allowList: ALLOWED_TAGS,
  stripIgnoreTag: true,
  safeAttrValue: (_tag, name, value) => xss.escapeAttrValue(allowedValue(name, value)),
});

/**
 * Makes untrusted HTML safe and self-contained, and typesets its maths. Parsing it first closes its open tags and drops stray end tags, so that
 * it cannot spill out of its cell; the filter runs last, so nothing added on the way escapes it.
 */
export async function sanitise(html: string, kind: "prose" | "rich", context: CellContext): Promise<string> {
  const document = parseDocument(withPlainSpaces(html));
  // Jupyter too takes them out of Markdown.
  const sheets = kind === "rich" ? tellingSheets(document) : [];
  await makeSelfContained(document, { resolve: context.resolve, html }, 0);
  if (sheets.length > 0) (await import("./style_sheets.ts")).inlineStyleSheets(document, sheets);
  await context.maths.typesetIn(document, context.prose);
  const needsPaper = fitColours(document, kind);
  const safe = filter.process(DomUtils.getOuterHTML(document, { encodeEntities: "utf8" }));
  return `<div class="${kind}">${needsPaper ? `<div class="paper">${safe}</div>` : safe}</div>`;
}

function allowedValue(name: string, value: string): string {
  const decoded = value.replaceAll("&quot;", '"');
  switch (name) {
    case "href":
      return ALLOWED_LINK.test(value) ? value : "";
    case "src":
      return ALLOWED_SOURCE.test(value) ? value : "";
    case "fill":
    case "stroke":
      return isAllowedStyleValue(value) ? value : "";
    case "class":
      return value.split(/\s+/).filter((name) => ALLOWED_CLASS.test(name)).join(" ");
    case "style":
      return decoded.split(";").filter((declaration) => {
        const [property, setting = "", ...rest] = declaration.split(":");
        return rest.length === 0 && ALLOWED_STYLE.test(property.trim().toLowerCase()) && isAllowedStyleValue(setting);
      }).join(";").trim();
    default:
      return value;
  }
}

interface Context {
  resolve: ImageResolver;
  html: string;
  isInLink?: boolean;
  /** Set inside the table of a data frame. */
  frameStyle?: FrameStyle;
}

async function makeSelfContained(parent: ParentNode, context: Context, depth: number): Promise<void> {
  const children: ChildNode[] = [];
  for (const child of depth > MOST_DEPTH ? [] : parent.children) {
    if (!isTag(child)) children.push(child);
    else if (!DROPPED_TAGS.includes(child.name)) children.push(await selfContained(child, context, depth + 1));
  }
  parent.children = children;
}

async function selfContained(element: Element, context: Context, depth: number): Promise<ChildNode> {
  const { name, attribs } = element;
  if (name === "svg") return svgAsImage(element);
  if (name === "input") return attribs.type === "checkbox" ? taskBox("checked" in attribs) : new Text("");
  if (name === "iframe" || name === "embed") return placeholder("Embedded page", attribs.src);
  if (attribs.src !== undefined && !ALLOWED_SOURCE.test(attribs.src)) {
    // Links do not nest, and a badge is there for the one around it.
    const address = context.isInLink ? undefined : attribs.src;
    const uri = name === "img" ? await context.resolve(attribs.src) : undefined;
    if (!uri) return placeholder(attribs.alt || (name === "img" ? "Image" : "Media"), address);
    attribs.src = uri;
  }
  if (/^h[1-6]$/.test(name)) attribs.id ??= DomUtils.textContent(element).trim().replaceAll(" ", "-");
  if (name === "a" && attribs.href) context = { ...context, isInLink: true };
  if (name === "table") context = { ...context, frameStyle: frameStyleOf(attribs, context.html) };
  if (name === "td" || name === "th") takeBackStyle(element);
  if (context.frameStyle && (name === "td" || name === "th")) showExactly(element, context.frameStyle);
  await makeSelfContained(element, context, depth);
  return element;
}

function takeBackStyle({ attribs, children }: Element): void {
  const [span] = children;
  if (children.length !== 1 || !isTag(span) || span.attribs.class !== STYLED_CELL) return;
  attribs.style = `${attribs.style ?? ""};${span.attribs.style ?? ""}`;
  delete span.attribs.style;
}

function showExactly(cell: Element, style: FrameStyle): void {
  const [content] = cell.children;
  if (cell.children.length !== 1 || !isText(content)) return;
  content.data = exactCell(content.data, style, cell.attribs.class);
  if (content.data.includes("  ")) cell.attribs.style = `white-space:pre-wrap;${cell.attribs.style ?? ""}`;
}

function taskBox(isChecked: boolean): Element {
  return new Element("span", { class: "task" }, [new Text(isChecked ? "☑" : "☐")]);
}

/** As an image, an SVG runs no script and fetches nothing. */
function svgAsImage(svg: Element): ChildNode {
  // A sheet of symbols for other elements to use shows nothing itself.
  if (/width:\s*0/.test(svg.attribs.style ?? "")) return new Text("");
  try {
    const src = figureUri({ mime: SVG, data: DomUtils.getOuterHTML(svg, { xmlMode: "foreign" }) });
    return src ? new Element("img", { src, alt: "" }) : new Text("");
  } catch {
    return placeholder("Image");
  }
}

/** Stands for what the page will not fetch, as a link where it is on the web. */
function placeholder(label: string, address = ""): Element {
  const text = [new Text(`[${label}]`)];
  if (/^https?:\/\//i.test(address)) return new Element("a", { class: "note", href: address }, text);
  return new Element("span", { class: "note" }, text);
}
