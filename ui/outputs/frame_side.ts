/// <reference lib="dom" />
/** The part of a sandboxed frame's script that talks to the panel. */
import type { FromFrame, ToFrame } from "./frame_messages.ts";

export function tellPanel(message: FromFrame): void {
  parent.postMessage(message, "*");
}

/** Calls `draw` with each content that the panel sends, one at a time, and reports how it went. */
export function servePanel(draw: (message: ToFrame, box: HTMLElement) => unknown): void {
  let drawing: Promise<unknown> = Promise.resolve();
  addEventListener("message", ({ source, data }: MessageEvent<ToFrame>) => {
    if (source !== parent) return;
    drawing = drawing.then(async () => {
      const { scheme, text, font } = data.theme;
      // A frame is transparent only while its scheme is that of the page around it.
      Object.assign(document.documentElement.style, { colorScheme: scheme, color: text, fontFamily: font });
      await draw(data, document.querySelector("main")!);
      tellPanel({ drawn: true });
    }).catch((error) => tellPanel({ failure: String(error?.message ?? error) }));
  });
  addEventListener("securitypolicyviolation", ({ blockedURI }) => tellPanel({ refused: blockedURI }));
  addEventListener("DOMContentLoaded", () => tellPanel({ ready: true }));
}

/** As {@link servePanel}, for a library that draws in the frame's own document. */
export function serveCharts(draw: (message: ToFrame, box: HTMLElement) => Promise<unknown>): void {
  // A link in a chart's labels would take the frame to another host.
  addEventListener("click", (event) => {
    if ((event.target as Element).closest?.("a")) event.preventDefault();
  }, { capture: true });
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => tellPanel({ touched: true }), true);
  // A wheel that merely scrolls the page past the chart changes nothing in it.
  addEventListener("wheel", (event) => setTimeout(() => event.defaultPrevented && tellPanel({ touched: true })), true);
  servePanel(async (message, box) => {
    await draw(message, box);
    const report = (): void => tellPanel({ height: box.offsetHeight });
    report();
    sizeWatcher ??= new ResizeObserver(report);
    sizeWatcher.observe(box);
  });
}

let sizeWatcher: ResizeObserver | undefined;
