/// <reference lib="dom" />
/** What lies over the nodes: handles, the marquee, an edge being drawn, and text being typed. */
import { html, nothing } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { ref } from "lit/directives/ref.js";
import { clashView } from "../../kit/clash.ts";
import { chordOf, isComposing } from "../../kit/keys.ts";
import { fieldText } from "../../kit/outside_change.ts";
import type { Choice } from "../../kit/text_merge.ts";
import type { Caption } from "../model/captions.ts";
import type { Link, Session } from "../session.ts";
import { styleOf } from "./cards.ts";
import { curveBetween } from "./curves.ts";
import { curveOf, curvePaths } from "./edges.ts";
import { boundsOf, type Box, GRID, type Point, pointBox, SIDES } from "./geometry.ts";

const HANDLES = ["n", "e", "s", "w", "nw", "ne", "se", "sw"];

export function selectionBounds(session: Session): Box | undefined {
  const { selectedNodes, selectedEdges } = session;
  const boxes = [
    ...selectedNodes.map((node) => session.boxOf(node)),
    ...selectedEdges.map((edge) => curveOf(session, edge).bounds),
  ];
  return boxes.length > 0 ? boundsOf(boxes) : undefined;
}

export function marks(session: Session): unknown {
  const { marquee, link } = session.passing;
  if (marquee) return html`<div class="marquee" style=${styleOf(marquee)}></div>`;
  if (link) return drawnLink(session, link);
  if (session.isReadOnly || session.captions.open) return nothing;
  const { selectedNodes, selectedEdges } = session;
  if (selectedNodes.length > 0) {
    const ports = selectedNodes.length === 1 ? SIDES : [];
    return html`
      <div class="frame" ?data-several=${selectedNodes.length > 1}
        style=${styleOf(boundsOf(selectedNodes.map((node) => session.boxOf(node))))}>
        ${HANDLES.map((handle) => html`<div data-resize=${handle}></div>`)}
        ${ports.map((side) => html`<div data-port=${side} title=${session.text.dragToConnect}></div>`)}
      </div>
    `;
  }
  if (selectedEdges.length !== 1) return nothing;
  const curve = curveOf(session, selectedEdges[0]);
  return (["from", "to"] as const).map((end) => html`<div data-end=${end} style=${pointStyle(curve[end])}></div>`);
}

const pointStyle = ({ x, y }: Point): string => `left: ${x}px; top: ${y}px`;

function drawnLink({ model: { layout } }: Session, { node, side, to, target, moved }: Link): unknown {
  const start = layout.nodes.get(node);
  const end = layout.nodes.get(target?.node ?? "") ?? (to && pointBox(to));
  if (!start || !end) return nothing;
  const arrows = moved?.end === "from" ? { fromEnd: "arrow", toEnd: "none" } as const : {};
  const curve = curveBetween(start, end, { fromSide: side, toSide: target?.side, ...arrows });
  return html`
    <svg class="edges" aria-hidden="true">
      <g class="edge" data-selected>${curvePaths(curve)}</g>
    </svg>
  `;
}

function takeKeyboard(element?: Element): void {
  const field = element as HTMLTextAreaElement | undefined;
  queueMicrotask(() => {
    field?.focus({ preventScroll: true });
    field?.select();
  });
}

function placeOf(session: Session, { node, edge, height }: Caption): { look: string; style: string } {
  const { layout } = session.model;
  if (!node) {
    const shown = layout.edgeList.find(({ id }) => id === edge!.id);
    return { look: "on-edge", style: pointStyle(shown ? curveOf(session, shown).middle : session.viewport.view) };
  }
  const box = layout.nodes.get(node.id) ?? node;
  if (node.type === "group") return { look: "on-group", style: pointStyle(box) };
  return { look: "", style: styleOf({ ...box, height: height ?? box.height }) };
}

/** Enter ends a label, and starts a new line in free text. */
export function captionEditor(session: Session): unknown {
  const { captions, frame, text } = session;
  const caption = captions.open;
  if (!caption) return nothing;
  const { look, style } = placeOf(session, caption);
  const isLabel = look !== "";
  function onInput({ target }: Event): void {
    const { value, scrollHeight, clientHeight } = target as HTMLTextAreaElement;
    const overflows = !isLabel && scrollHeight > clientHeight;
    captions.type(value, overflows ? Math.ceil(scrollHeight / GRID) * GRID : caption!.height);
  }
  function onKey(event: KeyboardEvent): void {
    event.stopPropagation();
    if (isComposing(event) || !["Escape", "Mod-Enter", isLabel && "Enter"].includes(chordOf(event))) return;
    event.preventDefault();
    void captions.end();
    void frame.focusPart("canvas");
  }
  return keyed(
    caption,
    html`
      <textarea class="caption ${look}" style=${style} rows="1" ${fieldText(caption.text)}
        aria-label=${isLabel ? text.label : text.freeText} placeholder=${isLabel ? text.label : text.freeText}
        ${ref(takeKeyboard)} @input=${onInput} @keydown=${onKey}
        @blur=${() => captions.open === caption && captions.clashingText === undefined && captions.end()}></textarea>
    `,
  );
}

export function captionClash({ captions, frame }: Session, stage: () => HTMLElement): unknown {
  const theirs = captions.clashingText;
  if (theirs === undefined) return nothing;
  const choose = (choice: Choice): void => {
    stage().querySelector<HTMLElement>(".caption")!.focus({ preventScroll: true });
    captions.resolve(choice);
  };
  return clashView(frame.context.language, { mine: captions.open!.text, theirs, choose });
}
