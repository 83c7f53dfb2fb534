/// <reference lib="dom" />

/** Not scrollIntoView, which would also scroll the page of an application that mounts the panel. */
export function scrollWithin(scroller: Element, element: Element): void {
  const [inner, outer] = [element, scroller].map((one) => one.getBoundingClientRect());
  scroller.scrollLeft += Math.min(0, inner.left - outer.left) + Math.max(0, inner.right - outer.right);
  scroller.scrollTop += Math.min(0, inner.top - outer.top) + Math.max(0, inner.bottom - outer.bottom);
}
