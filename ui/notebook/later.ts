import type { Session } from "./session.ts";

/** Code that the first editable cell can do without. */
export class Later<T> {
  readonly #load: () => Promise<T>;
  readonly #asked = new WeakSet<Session>();
  #value?: T;

  constructor(load: () => Promise<T>) {
    this.#load = load;
  }

  /** Gives the value if it is here, and has the session drawn again when it comes. */
  for(session: Session): T | undefined {
    if (this.#value || this.#asked.has(session) || session.model.api.connection !== "online") return this.#value;
    this.#asked.add(session);
    session.attempt(
      this.#load().then((value) => {
        this.#value = value;
        session.model.notify();
      }),
    );
  }
}

export const outputElements = new Later(() => import("../outputs/output_area.ts"));
export const markdownElement = new Later(() => import("../outputs/markdown.ts"));

const comparisonModule = new Later(() => import("./review/view.ts"));

/** What draws the session's comparison, once that has something to show. */
export function comparisonView(session: Session): ReturnType<typeof comparisonModule.for> {
  const { diffs, close } = session.comparison;
  return diffs.length > 0 || close ? comparisonModule.for(session) : undefined;
}
