/// <reference lib="dom" />
/** A crowded view as one picture: a coloured box for each node, with its words where they could be read. */
import { tintOfCode, TINTS } from "../colors.ts";
import { excerptOf } from "../excerpt.ts";
import type { Session } from "../session.ts";
import { pinWarning } from "../source_line.ts";
import { styleOf } from "./cards.ts";
import { edgesIn } from "./edges.ts";
import { type Box, grown, overlaps } from "./geometry.ts";

const LEAST_TITLED_PIXELS = 44;
/** Sizes in the canvas's units, as on a card. A title is enlarged to the least, and a body left out below it. */
const TEXT = { title: 14, body: 13, padding: 10, lineHeight: 1.2, longest: 400 };
const LEAST_PIXELS = { title: 9, body: 5, warning: 3 };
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
  const [ink, paper, accent, warning, font] = ["text", "bg", "accent", "warning", "font"].map((name) =>
    theme.getPropertyValue(`--nb-${name}`)
  );
  pen.lineWidth = 1 / zoom;
  for (const edge of edgesIn(session, region)) {
    pen.strokeStyle = session.selection.has(edge.id) ? accent : tintOfCode(edge.color);
    pen.stroke(new Path2D(edge.curve.line));
  }

  const titleSize = Math.max(TEXT.title, LEAST_PIXELS.title / zoom);
  const bodies: { text: string; box: Box; strength: number }[] = [];
  pen.font = `600 ${titleSize}px ${font}`;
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
    const { words } = pinWarning(session, node.id) ?? {};
    if (words) {
      const height = isTitled ? titleSize * 1.5 : Math.min(box.height, LEAST_PIXELS.warning / zoom);
      const top = box.y + box.height - height;
      pen.fillStyle = warning;
      pen.fillRect(box.x, top, box.width, height);
      pen.fillStyle = paper;
      if (isTitled) pen.fillText(words, box.x + TEXT.padding, top + titleSize / 4, box.width - 2 * TEXT.padding);
    }
    if (!isTitled) continue;
    pen.fillStyle = ink;
    const rest = write(pen, session.titleOf(node), grown(box, -Math.min(TEXT.padding, box.height / 8)), titleSize);
    if (note && TEXT.body * zoom >= LEAST_PIXELS.body) bodies.push({ text: note.body, box: rest, strength });
  }

  // Apart from the titles, since changing the font is slow.
  pen.font = `${TEXT.body}px ${font}`;
  pen.fillStyle = ink;
  for (const { text, box, strength } of bodies) {
    pen.globalAlpha = strength;
    if (box.height >= TEXT.body) write(pen, excerptOf(text), box, TEXT.body);
  }
  return picture;
}

/**
 * Gives the room that is left below. Lines are broken by the text's mean letter, since measuring each word of a thousand
 * titles would cost a frame.
 */
function write(pen: CanvasRenderingContext2D, whole: string, box: Box, size: number): Box {
  const { x, y, width, height } = box;
  const text = whole.slice(0, TEXT.longest);
  const perLine = Math.max(1, Math.floor(text.length * width / pen.measureText(text).width) || 0);
  const lineHeight = size * TEXT.lineHeight;
  const lines = text.match(new RegExp(`\\S.{0,${perLine - 1}}(?=\\s|$)|\\S.{0,${perLine - 1}}`, "gu"))
    ?.slice(0, Math.max(1, height / lineHeight)) ?? [];
  lines.forEach((line, index) => pen.fillText(line, x, y + index * lineHeight, width));
  const used = (lines.length + 0.3) * lineHeight;
  return { ...box, y: y + used, height: height - used };
}
