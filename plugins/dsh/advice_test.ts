/** Every reply here is the real server's, so that a change of its wording fails a test. */
import assert from "node:assert/strict";
import { code, notebook } from "../../tests/support/notebooks.ts";
import { productTest } from "../../tests/support/product.ts";
import { withHarnessAdvice, withoutImageNumbers, withWayToValues } from "./advice.ts";

const path = "n.ipynb";
const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";

productTest("the DSH plugin rewords the advice that does not hold in DSH", async (box) => {
  box.write(path, notebook([code("")]));
  const [agent, reader] = [await box.agent(), await box.agent({ args: ["--read-only"] })];
  const figure = await agent.call("run_code", { path, code: `x = 1; display({"image/png": "${PNG}"}, raw=True)` });
  assert.match(withoutImageNumbers(figure), /^Figure from scratch: /m);
  const refusals = [
    await reader.refused("outside_root", "read_notebook", { path: "../a.ipynb" }),
    await reader.refused("read_only", "open_notebook", { path: "a.ipynb", create: true }),
  ];
  for (const refusal of refusals) assert.doesNotMatch(withHarnessAdvice(refusal), / --\w/);
  assert.match(withWayToValues(await reader.call("inspect_variables", { path })), /Pass name/);
});
