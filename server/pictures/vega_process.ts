/**
 * Vega is laid out in a process of its own. A specification is a program: it can loop, or fill the memory, and the
 * host holds everybody's kernels.
 */
import { encode } from "../common/bytes.ts";
import { spawnSelf } from "../system/self.ts";
import { ChartFault, type Painter, type Raster, textsEndingIn } from "./painter.ts";

export interface VegaDrawing extends Raster {
  /** Whether it has letters that the picture lacks. */
  readonly needsFonts: boolean;
}

export function startVega(): Painter<VegaDrawing> {
  const child = spawnSelf("draw-vega", { stdin: "piped", stdout: "piped" });
  const requests = child.stdin.getWriter();
  const answers = textsEndingIn("\n", child.stdout);
  return {
    async draw(chart) {
      await requests.write(encode(`${JSON.stringify(chart)}\n`));
      const { value, done } = await answers.next();
      if (done) throw new Error("Vega ended while it drew");
      const answer = JSON.parse(value);
      if ("failure" in answer) throw new ChartFault(answer.failure);
      return answer;
    },
    async close() {
      await requests.abort().catch(() => {});
      try {
        child.kill("SIGKILL");
      } catch {
        // It has ended by itself.
      }
      await child.status;
      await answers.return();
    },
  };
}
