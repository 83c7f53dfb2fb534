/// <reference lib="dom" />

/** A click's handler for what makes something new, so that a double click makes one. */
export function oncePerGesture(act: () => unknown): (event: Event) => unknown {
  return (event) => (event as MouseEvent).detail < 2 && act();
}
