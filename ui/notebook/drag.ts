/// <reference lib="dom" />
import { indexBeside, moveTo } from "./actions.ts";
import type { CellList } from "./cell_list.ts";

const THRESHOLD = 5;
/** Within this many pixels of the scroller's edge, a drag scrolls it. */
const EDGE = 48;

/** Moves the selected cells by their grip or gutter. Pointer events, unlike drag and drop, also come from a finger. */
export function dragCells(list: CellList, down: PointerEvent): void {
  const { session, layout } = list;
  const handle = (down.target as Element).closest(".grip, .gutter");
  if (!handle || down.button !== 0 || down.shiftKey || session.readOnly) return;
  const line = list.querySelector<HTMLElement>(".drop-line")!;
  const dragging = new AbortController();
  let y = down.clientY;
  let gap: number | undefined;

  function follow(): void {
    if (dragging.signal.aborted) return;
    const { top, bottom } = list.getBoundingClientRect();
    list.scrollTop += (Math.min(0, y - top - EDGE) + Math.max(0, y - bottom + EDGE)) / 3;
    aim();
    requestAnimationFrame(follow);
  }

  function aim(): number {
    const offset = y - list.column.getBoundingClientRect().top;
    const index = layout.indexAt(offset);
    gap = offset > (layout.top(index) + layout.top(index + 1)) / 2 ? index + 1 : index;
    line.style.top = `${layout.top(gap)}px`;
    return gap;
  }

  function move(event: PointerEvent): void {
    y = event.clientY;
    if (gap !== undefined || Math.abs(y - down.clientY) < THRESHOLD) return;
    list.setPointerCapture(down.pointerId);
    list.classList.add("dragging");
    line.hidden = false;
    follow();
  }

  function end(): void {
    dragging.abort();
    list.classList.remove("dragging");
    line.hidden = true;
  }

  function drop(): void {
    end();
    if (gap === undefined) return;
    const [target, start, count] = [aim(), indexBeside(session, "above"), session.selected.length];
    moveTo(session, target <= start ? target : Math.max(start, target - count));
  }

  /** WebKit would go into the nearest editor and select its text, for the next key to replace. */
  function takeFocus(event: MouseEvent): void {
    if ((event.target as Element).closest("button")) return;
    event.preventDefault();
    list.focus({ preventScroll: true });
  }

  const page = list.ownerDocument;
  const options = { signal: dragging.signal, capture: true };
  list.addEventListener("mousedown", takeFocus, options);
  page.addEventListener("pointermove", move, options);
  page.addEventListener("pointerup", drop, options);
  page.addEventListener("pointercancel", end, options);
  page.addEventListener("keydown", (event) => event.key === "Escape" && end(), options);
}
