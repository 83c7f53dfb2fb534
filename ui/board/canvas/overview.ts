/// <reference lib="dom" />
/** A crowded view as one picture: a coloured box for each node, with its title where that could be read. */
import { tintOfCode, TINTS } from "../colors.ts";
import type { Session } from "../session.ts";
import { styleOf } from "./cards.ts";
import { edgesIn } from "./edges.ts";
import { type Box, grown, overlaps } from "./geometry.ts";

const LEAST_TITLED_PIXELS = 44;
const TITLE = { size: 9, line: 10, padding: 3, longest: 120 };
const MOST_DENSITY = 2;
const DIMMED = 0.2;

const pictures = new WeakMap<Element, HTMLCanvasElement>();

export function overview(surface: Element & { session: Session }, region: Box): HTMLCanvasElement {
  const { session } = surface;
  const { zoom } = session.viewport;
  const picture = pictures.get(surface) ?? Object.assign(document.createElement("canvas"), { className: "overview" });
  pictures.set(surface, picture);
  const scale = zoom * Math.min(devicePixelRatio, MOST_DENSITY);
  picture.width = Math.round(region.width * scale);
  picture.height = Math.round(region.height * scale);
  picture.style.cssText = styleOf(region);
  const pen = picture.getContext("2d")!;
  pen.setTransform(scale, 0, 0, scale, -region.x * scale, -region.y * scale);

  const theme = getComputedStyle(surface);
  const [ink, accent, font] = ["text", "accent", "font"].map((name) => theme.getPropertyValue(`--nb-${name}`));
  pen.lineWidth = 1 / zoom;
  for (const edge of edgesIn(session, region)) {
    pen.strokeStyle = session.selection.has(edge.id) ? accent : tintOfCode(edge.color);
    pen.stroke(new Path2D(edge.curve.line));
  }

  pen.font = `600 ${TITLE.size / zoom}px ${font}`;
  pen.textBaseline = "top";
  pen.strokeStyle = accent;
  pen.lineWidth = 1.5 / zoom;
  for (const node of session.model.layout.nodeList) {
    const box = session.boxOf(node);
    if (!overlaps(region, box)) continue;
    const note = session.model.noteOn(node);
    const strength = session.isDimmed(node) ? DIMMED : 1;
    const isTitled = box.width * zoom >= LEAST_TITLED_PIXELS;
    pen.globalAlpha = strength * (node.type === "group" || (node.noteboard && !note) ? 0.1 : isTitled ? 0.35 : 0.7);
    pen.fillStyle = note ? TINTS[note.color] : tintOfCode(node.color);
    pen.fillRect(box.x, box.y, box.width, box.height);
    pen.globalAlpha = strength;
    if (session.selection.has(node.id)) pen.strokeRect(box.x, box.y, box.width, box.height);
    pen.fillStyle = ink;
    if (isTitled) writeTitle(pen, session.titleOf(node).slice(0, TITLE.longest), box, zoom);
  }
  return picture;
}

/** Lines are broken by the title's mean letter, since measuring each word of a thousand titles would cost a frame. */
function writeTitle(pen: CanvasRenderingContext2D, title: string, box: Box, zoom: number): void {
  const { x, y, width, height } = grown(box, -TITLE.padding / zoom);
  const perLine = Math.max(1, Math.floor(title.length * width / pen.measureText(title).width) || 0);
  const lines = title.match(new RegExp(`\\S.{0,${perLine - 1}}(?=\\s|$)|\\S.{0,${perLine - 1}}`, "gu")) ?? [];
  for (const [index, line] of lines.slice(0, Math.max(1, height * zoom / TITLE.line)).entries()) {
    pen.fillText(line, x, y + index * TITLE.line / zoom, width);
  }
}
