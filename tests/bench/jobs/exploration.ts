/** A first look at a data set, a cell at a time, with a wrong guess, a fit and two changes of mind. */
import { join } from "node:path";
import { type Job, markdown, replace } from "./job.ts";
import { ordersCsv } from "./orders.ts";

const FIT = `from tqdm import tqdm
import time
X = pd.get_dummies(sales[['units', 'product']], dtype=float).to_numpy()
y, w, rate = sales.revenue.to_numpy(), np.zeros(X.shape[1]), 0.002
for epoch in tqdm(range(200)):
    error = X @ w - y
    w -= rate * X.T @ error / len(y)
    time.sleep(.03)
    print(f'epoch {epoch} loss {np.mean(error ** 2):.4f}')`;

export const exploration: Job = {
  key: "exploration",
  title: "Explore a data set",
  prepare: (root) => Deno.writeTextFileSync(join(root, "orders.csv"), ordersCsv(20_000)),
  async perform(agent) {
    await agent.call("open_notebook", { create: true });
    await agent.edit([
      markdown("# Orders\nWhat drives revenue?"),
      { op: "insert", source: "import numpy as np\nimport pandas as pd\nimport matplotlib.pyplot as plt" },
      { op: "insert", source: "orders = pd.read_csv('orders.csv', parse_dates=['date'])\norders.shape" },
      { op: "insert", source: "orders.head()" },
    ], /\(20000, 10\)[^]*discount/);
    await agent.call("inspect_variables", { name: "orders" }, /rating: float64, \d+ nulls/);
    await agent.add("orders.describe().round(2)", /mean/);
    const share = await agent.add("share = orders.discount.str.rstrip('%').astype(float) / 100", /ValueError/);
    await agent.call("run_code", { code: "orders.discount.value_counts()" }, /none/);
    await agent.edit([replace(share, ".str.rstrip", ".replace('none', '0').str.rstrip")]);
    const sales = await agent.add(
      "sales = orders.assign(revenue=orders.units * orders.price / 100 * (1 - share))\nround(sales.revenue.mean(), 3).item()",
    );
    await agent.add("sales.groupby('region').revenue.agg(['count', 'mean', 'sum']).round(2)", /north/);
    await agent.add("sales.groupby('product').revenue.agg(['count', 'mean', 'sum']).round(2)", /cocoa/);
    await agent.add("pd.crosstab(orders.region, orders.channel)", /phone/);
    await agent.add("orders.rating.value_counts(dropna=False)", /NaN/);
    await agent.add("orders.units.plot.hist(bins=9);", /image 1/);
    await agent.add("sales.groupby(sales.date.dt.month).revenue.sum().plot();", /image 1/);
    await agent.add("sales[['units', 'price', 'rating', 'revenue']].corr().round(2)", /rating/);
    await agent.call("run_code", { code: "sales.nlargest(3, 'revenue')" }, /milk/);
    await agent.add("orders.groupby('customer').size().describe().round(1)", /max/);
    const fit = await agent.add(FIT, /epoch 0 loss[^]*epoch 199 loss/);
    await agent.add("w.round(2)", /array/);
    await agent.editAndRunStale([replace(fit, "0.002", "0.02")], /epoch 199 loss[^]*array/);
    await agent.editAndRunStale([replace(sales, " * (1 - share)", "")], /cocoa[^]*epoch 199 loss/);
    await agent.edit([markdown("## Findings\nUnits and product explain revenue. Region and rating do not.")]);
    await agent.call("restart_kernel", { runAll: true }, /^Ran 16 cells\./m);
    await agent.call("open_notebook", {}, /18 cells/);
  },
};
