/** A notebook's first cell, after the agent has thought for a while. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { delay } from "../../server/common/delay.ts";
import { runToEnd, withDataLibraries } from "./environment.ts";
import type { Row, Side } from "./measure.ts";
import { startNotebench } from "./notebench.ts";
import { savedCells, writeNotebook } from "./notebooks.ts";
import { NOTEBOOK } from "./product.ts";
import { timed } from "./timing.ts";

const PAUSE_MS = 5_000;
const SOURCE = "import numpy as np\nimport pandas as pd\nimport matplotlib.pyplot as plt\n" +
  "from sklearn.linear_model import LinearRegression\nprint(pd.Series(np.arange(10)).sum())";

const own: Side = {
  name: "notebench",
  async prepare(given) {
    const environment = await withDataLibraries(given);
    async function firstCell(pauseMs: number): Promise<number> {
      const root = environment.newFolder();
      writeNotebook(join(root, NOTEBOOK), [SOURCE]);
      await using session = await startNotebench(environment, root);
      await session.open({ willRun: true });
      await delay(pauseMs);
      const elapsed = await timed(async () => assert.match(await session.runCell(0), /^45$/m));
      assert.equal(savedCells(join(root, NOTEBOOK))[0].output, "45\n");
      return elapsed;
    }
    // The user has imported these before, in another notebook. It also fills the caches for both sides.
    await firstCell(0);
    return () => firstCell(PAUSE_MS);
  },
};

const idleIpykernel: Side = {
  name: "idle ipykernel",
  async prepare(given) {
    const environment = await withDataLibraries(given);
    const command = [environment.python, join(import.meta.dirname!, "idle_ipykernel.py"), String(PAUSE_MS), SOURCE];
    return async () => {
      const [elapsed, printed] = JSON.parse(await runToEnd(environment, command));
      assert.equal(printed, "45\n");
      return elapsed;
    };
  },
};

export const FIRST_CELL_ROW: Row = {
  key: "first-cell",
  title: "A first cell with imports, after a pause of 5 s",
  unit: "ms",
  samples: 3,
  warmUps: 0,
  own,
  comparisons: [{ sides: [idleIpykernel], target: 10 }],
};
