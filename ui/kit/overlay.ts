/// <reference lib="dom" />
/** Finds where menus, dialogs and toasts go: inside the app, for its theme, but outside whatever asked for them. */
import type { Language } from "./context.ts";

const overlays = new Map<Element, HTMLElement>();

/** Names the element that holds what floats over `app`. Gives the function that takes it back. */
export function registerOverlay(app: Element, overlay: HTMLElement): () => void {
  overlays.set(app, overlay);
  return () => overlays.delete(app);
}

/** An element and all that is above it, as laid out: through slots and shadow roots. */
export function* ancestorsOf(from: Element): Generator<Element> {
  for (let at: Element | undefined = from; at;) {
    yield at;
    at = at.assignedSlot ?? at.parentElement ?? (at.parentNode as ShadowRoot | null)?.host;
  }
}

/** An element may have been removed by the time its work fails. The latest app then speaks for it. */
export function overlayFor(from: Element): HTMLElement {
  for (const element of ancestorsOf(from)) {
    const overlay = overlays.get(element);
    if (overlay) return overlay;
  }
  return [...overlays.values()].at(-1) ?? document.body;
}

export function languageOf(from: Element): Language {
  const marked = [...ancestorsOf(overlayFor(from))].find((element) => element.hasAttribute("lang"));
  return marked?.getAttribute("lang")?.startsWith("zh") ? "zh" : "en";
}

export function focusedElement(): HTMLElement | null {
  let focused = document.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  return focused as HTMLElement | null;
}
