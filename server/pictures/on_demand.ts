import { within } from "../common/delay.ts";
import type { Chart } from "../common/outputs/charts/spec.ts";
import { ChartFault, type Painter, SECONDS_FOR_ONE } from "./painter.ts";

/** Starts a painter when it is first needed, and anew after any failure but the refusal of a chart. */
export class OnDemand<Picture> {
  readonly #start: () => Painter<Picture> | Promise<Painter<Picture>>;
  #painter?: Painter<Picture>;

  constructor(start: () => Painter<Picture> | Promise<Painter<Picture>>) {
    this.#start = start;
  }

  async draw(chart: Chart): Promise<Picture> {
    this.#painter ??= await this.#start();
    try {
      const picture = await within(SECONDS_FOR_ONE * 1000, this.#painter.draw(chart));
      if (!picture) throw new Error(`it took more than ${SECONDS_FOR_ONE} s to draw`);
      return picture;
    } catch (error) {
      if (!(error instanceof ChartFault)) await this.close();
      throw error;
    }
  }

  async close(): Promise<void> {
    await this.#painter?.close();
    this.#painter = undefined;
  }
}
