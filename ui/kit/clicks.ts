/// <reference lib="dom" />

/** A click's handler for what must not be done twice, so that a double click does it once. */
export function oncePerGesture(act: () => unknown): (event: Event) => unknown {
  return (event) => (event as MouseEvent).detail < 2 && act();
}
