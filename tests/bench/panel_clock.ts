/// <reference lib="dom" />
/** Timing by a page's own clock, which leaves out the time that driving the browser takes. */
import type { Page } from "playwright-core";

export const WINDOW = { viewport: { width: 1280, height: 800 }, locale: "en-US" };

/** Selectors, each of which is looked for in the shadow root of what the one before it found. */
export type ElementPath = readonly string[];

export interface Sight {
  readonly path: ElementPath;
  readonly text?: string;
  /** Whether it counts even with its corner covered or out of view. */
  readonly anywhere?: boolean;
}

/** Runs in the page, as it loads or before a key or click. Sets `shownAt` to the end of the first frame with the sight. */
export function watchFor({ path, text = "", anywhere }: Sight): void {
  function isShown(): boolean {
    let element: Element | null | undefined;
    for (const selector of path) {
      element = (element ? element.shadowRoot ?? element : document).querySelector(selector);
      if (!element) return false;
    }
    if (!element?.textContent.includes(text)) return false;
    if (anywhere) return true;
    const { left, top } = element.getBoundingClientRect();
    return element.contains((element.getRootNode() as Document).elementFromPoint(left + 8, top + 8));
  }
  const { promise: shownAt, resolve, reject } = Promise.withResolvers();
  const deadline = performance.now() + 120_000;
  function look(): void {
    if (isShown()) setTimeout(() => resolve(performance.now()));
    else if (performance.now() > deadline) reject(new Error(`Gave up waiting for "${text}" in ${path.join(" ")}`));
    else requestAnimationFrame(look);
  }
  Object.assign(globalThis, { shownAt });
  if (document.readyState === "loading") return void requestAnimationFrame(look);
  // A page at rest draws at once after a key. Asking for frames before it would make that one wait for its turn.
  const watching = new AbortController();
  for (const type of ["keydown", "pointerdown"]) {
    const options = { capture: true, signal: watching.signal };
    addEventListener(type, ({ timeStamp }) => Object.assign(globalThis, { pressedAt: timeStamp }), options);
    addEventListener(type, () => requestAnimationFrame(look), { ...options, once: true });
  }
  shownAt.finally(() => watching.abort());
}

/** From the last key or click to the sight that is watched for. With neither, from the start of navigation. */
export function pressedToShown(page: Page): Promise<number> {
  return page.evaluate("shownAt.then((time) => time - (globalThis.pressedAt ?? 0))");
}
