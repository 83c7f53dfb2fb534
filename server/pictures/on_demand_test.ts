import assert from "node:assert/strict";
import { OnDemand } from "./on_demand.ts";
import { ChartFault } from "./painter.ts";
import { startVega } from "./vega_process.ts";

const BARS = { library: "vegalite", spec: { data: { values: [{ a: 1 }] }, mark: "bar" } } as const;

Deno.test("OnDemand replaces a painter that has died, and keeps one that has refused a chart", async () => {
  const started: ReturnType<typeof startVega>[] = [];
  const vega = new OnDemand(() => started[started.push(startVega()) - 1]);
  try {
    await assert.rejects(vega.draw({ ...BARS, spec: 5 }), ChartFault);
    const picture = await vega.draw(BARS);
    assert.equal(started.length, 1);

    // This kills the process, as a chart that fills the memory does.
    await started[0].close();
    await assert.rejects(vega.draw(BARS), (error) => !(error instanceof ChartFault));
    assert.deepEqual(await vega.draw(BARS), picture);
  } finally {
    await vega.close();
  }
});
