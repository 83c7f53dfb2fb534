/// <reference lib="dom" />
import { connect, linkFromEnd } from "../actions/edges.ts";
import { addNote, openItem } from "../actions/notes.ts";
import { openContextMenu } from "../menus.ts";
import type { Session } from "../session.ts";
import { type Drag, linking, moving, panning, resizing, selecting } from "./drags.ts";
import { boxBetween, centreOf, clamp, distance, type Point, type Side } from "./geometry.ts";
import { nodeAt } from "./hit.ts";

/** How far a pointer goes before a press is a drag, in pixels. */
const SLACK = 4;
const PIXELS_PER_LINE = 16;
/** Controls that stand on the canvas and take their own clicks. */
const CONTROLS = "a[href], button, textarea, summary, [role=toolbar], .clash";

interface Press {
  readonly screen: Point;
  readonly begin: () => Drag;
  readonly click?: () => void;
  drag?: Drag;
}

/** Turns the mouse, the wheel and fingers into selections, drags and changes of view. */
export class Gestures {
  /** Space is down, which makes any drag a pan. */
  isGrabbing = false;
  readonly #session: Session;
  readonly #stage: HTMLElement;
  readonly #pointers = new Map<number, Point>();
  #press?: Press;

  constructor(session: Session, stage: HTMLElement) {
    this.#session = session;
    this.#stage = stage;
    stage.addEventListener("pointerdown", (event) => this.#onDown(event));
    stage.addEventListener("pointermove", (event) => this.#onMove(event));
    stage.addEventListener("pointerup", (event) => this.#onUp(event));
    stage.addEventListener("pointercancel", () => this.cancel());
    stage.addEventListener("wheel", (event) => this.#onWheel(event), { passive: false });
    stage.addEventListener("dblclick", (event) => this.#onDoubleClick(event));
    stage.addEventListener("contextmenu", (event) => this.#onContextMenu(event));
    stage.addEventListener("dragstart", (event) => event.preventDefault());
  }

  get isDragging(): boolean {
    return this.#press?.drag !== undefined;
  }

  cancel(): void {
    this.#press = undefined;
    this.#pointers.clear();
    this.#stage.classList.remove("dragging");
    this.#session.showPassing({});
  }

  screenPoint({ clientX, clientY }: MouseEvent): Point {
    const { left, top } = this.#stage.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  #canvasPoint(event: MouseEvent): Point {
    return this.#session.viewport.toCanvas(this.screenPoint(event));
  }

  /** Edges and the labels of groups are found by their elements, and all else by place. */
  #itemAt(event: MouseEvent): string | undefined {
    return (event.target as Element).closest<HTMLElement>("[data-item]")?.dataset.item ??
      nodeAt(this.#session, this.#canvasPoint(event))?.id;
  }

  #onDown(event: PointerEvent): void {
    if (event.button > 1 || passesThrough(event, CONTROLS) || isOnScrollBar(event)) return;
    const screen = this.screenPoint(event);
    if (event.isPrimary) this.#pointers.clear();
    this.#pointers.set(event.pointerId, screen);
    if (event.isPrimary) this.#press = { screen, ...this.#meaningOf(event) };
    else {
      this.#press = undefined;
      this.#session.showPassing({});
    }
  }

  #meaningOf(event: PointerEvent): Omit<Press, "screen"> {
    const session = this.#session;
    const at = this.#canvasPoint(event);
    const pan = (): Drag => panning(session, at);
    if (event.button === 1 || this.isGrabbing) return { begin: pan };
    const { link } = session.passing;
    const id = this.#itemAt(event);
    if (link) return { begin: pan, click: () => connect(session, { ...link, target: id ? { node: id } : undefined }) };

    const { resize, port, end } = (event.target as HTMLElement).dataset;
    const [selected] = session.selection;
    if (resize) return { begin: () => resizing(session, at, resize) };
    if (port) return { begin: () => linking(session, { node: selected, side: port as Side }) };
    if (end) return { begin: () => linking(session, linkFromEnd(session.selectedEdges[0], end as "from" | "to")) };

    const isAdding = event.shiftKey || event.ctrlKey || event.metaKey;
    const click = (): void => {
      if (!isAdding) session.select(id ? [id] : []);
      else if (id) session.select(session.selection.symmetricDifference(new Set([id])));
    };
    const node = id === undefined ? undefined : session.model.layout.nodes.get(id);
    // A finger has no wheel, so it pans over a card that it has not tapped first.
    const isPan = session.isHandTool || (event.pointerType === "touch" && !(node && session.selection.has(node.id)));
    if (isPan || (node && session.isReadOnly)) return { begin: pan, click };
    if (!node) return { begin: () => selecting(session, at, isAdding), click };
    return {
      click,
      begin() {
        if (!session.selection.has(node.id)) session.select([...isAdding ? session.selection : [], node.id]);
        return moving(session, at, node);
      },
    };
  }

  #onMove(event: PointerEvent): void {
    if (!this.#pointers.has(event.pointerId)) return;
    // The button came up outside, before the pointer was captured.
    if (event.buttons === 0) return this.cancel();
    const screen = this.screenPoint(event);
    const before = [...this.#pointers.values()];
    this.#pointers.set(event.pointerId, screen);
    if (before.length === 2) return this.#pinch(before, [...this.#pointers.values()]);
    const press = this.#press;
    if (!press || (!press.drag && distance(screen, press.screen) < SLACK)) return;
    if (!press.drag) {
      // Not sooner, or a double click would have the stage as its target.
      this.#stage.setPointerCapture(event.pointerId);
      this.#stage.classList.add("dragging");
      press.drag = press.begin();
    }
    press.drag.move(this.#session.viewport.toCanvas(screen), event);
  }

  #pinch([a, b]: Point[], [c, d]: Point[]): void {
    const [from, to] = [centreOf(boxBetween(a, b)), centreOf(boxBetween(c, d))];
    this.#session.viewport.pan(to.x - from.x, to.y - from.y);
    this.#session.viewport.zoomBy(distance(c, d) / Math.max(1, distance(a, b)), to);
  }

  #onUp(event: PointerEvent): void {
    if (!this.#pointers.has(event.pointerId)) return;
    // The press may have given the keyboard to a card's scroller.
    this.#stage.focus({ preventScroll: true });
    if (this.#press?.drag) this.#press.drag.end?.();
    else this.#press?.click?.();
    this.cancel();
  }

  #onWheel(event: WheelEvent): void {
    const { viewport, settings } = this.#session;
    const isPinch = event.ctrlKey || event.metaKey;
    if (!isPinch && scrollsInside(event)) return;
    event.preventDefault();
    const unit = [1, PIXELS_PER_LINE, viewport.size.height][event.deltaMode];
    const [across, down] = [event.deltaX * unit, event.deltaY * unit];
    // A wheel's notch is about 100 pixels and a pinch's step about 2, so the first is held back.
    if (isPinch || (settings.values.wheel === "zoom" && !event.shiftKey)) {
      viewport.zoomBy(2 ** (-clamp(down, -25, 25) / 80), this.screenPoint(event));
    } else if (event.shiftKey && across === 0) viewport.pan(-down, 0);
    else viewport.pan(-across, -down);
  }

  #onDoubleClick(event: MouseEvent): void {
    if (passesThrough(event, CONTROLS)) return;
    const id = this.#itemAt(event);
    if (id) openItem(this.#session, id);
    else if (!this.#session.isReadOnly) addNote(this.#session, this.#canvasPoint(event));
  }

  #onContextMenu(event: MouseEvent): void {
    if (passesThrough(event, CONTROLS)) return;
    event.preventDefault();
    this.cancel();
    const id = this.#itemAt(event);
    const isFromKeyboard = event.button !== 2 && !event.ctrlKey && (event as PointerEvent).pointerType !== "touch";
    if (!isFromKeyboard && !(id && this.#session.selection.has(id))) this.#session.select(id ? [id] : []);
    openContextMenu(this.#session, event, this.#canvasPoint(event));
  }
}

function passesThrough(event: Event, selector: string): boolean {
  return event.composedPath().some((step) => step instanceof Element && step.matches(selector));
}

function isOnScrollBar({ target, offsetX }: PointerEvent): boolean {
  return (target as Element).matches(".scrolls") && offsetX >= (target as Element).clientWidth;
}

/** The selected card scrolls its own text, if it has more than shows. */
function scrollsInside({ target, deltaX, deltaY }: WheelEvent): boolean {
  const scroller = (target as Element).closest(".scrolls");
  return scroller !== null && scroller.scrollHeight > scroller.clientHeight && Math.abs(deltaY) > Math.abs(deltaX);
}
