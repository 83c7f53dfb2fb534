/** The jobs. Results are printed, since that is all that every server returns, and are checked against sums made here. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { pollUntil } from "../../timing.ts";
import { ordersCsv } from "../orders.ts";
import type { Analyst } from "./analyst.ts";

export const LOAD_SECONDS = 15;
const CSV = ordersCsv(100_000);
const ORDERS = CSV.trim().split("\n").slice(1).map((line) => line.split(","))
  .map(([, , , region, product, channel, units, cents]) => ({
    region,
    product,
    channel,
    units: +units,
    cents: +cents,
  }));

function sum(of: (order: typeof ORDERS[number]) => number): number {
  return ORDERS.reduce((total, order) => total + of(order), 0);
}

function assertShows(replies: string, text: string): void {
  assert.ok(replies.includes(text), `No reply has "${text}":\n${replies}`);
}

async function addLast(analyst: Analyst, source: string, shown: string): Promise<void> {
  assertShows(await analyst.add(source), shown);
  await pollUntil("the cell to be saved", () => analyst.saved().includes(shown.split(" ")[0]));
}

export function writeOrders(root: string): void {
  Deno.writeTextFileSync(join(root, "orders.csv"), CSV);
}

/** Cells go together unless the next depends on what this one shows. */
export async function firstAnalysis(analyst: Analyst): Promise<void> {
  await analyst.create();
  const first = await analyst.add(
    "import pandas as pd\nimport matplotlib.pyplot as plt\nfrom sklearn.linear_model import LinearRegression",
    "orders = pd.read_csv('orders.csv', parse_dates=['date'])\nprint(orders.shape)",
    "print(orders.head())",
    "print(orders.isna().sum())",
  );
  assertShows(first, `(${ORDERS.length}, 10)`);
  const north = String(sum(({ region, units, cents }) => region === "north" ? units * cents : 0));
  const second = await analyst.add(
    "sales = orders.assign(revenue=orders.units * orders.price)",
    "by_region = sales.groupby('region').revenue.sum()\nprint(by_region)",
    "by_region.plot.bar()\nplt.savefig('regions.png')\nplt.close()",
  );
  assertShows(second, north);
  const mean = `Predicted ${(sum(({ units, cents }) => units * cents) / ORDERS.length).toFixed(1)}`;
  await addLast(
    analyst,
    "inputs = sales[['units', 'price']]\nmodel = LinearRegression().fit(inputs, sales.revenue)\n" +
      "print(f'Predicted {model.predict(inputs).mean():.1f}')",
    mean,
  );
  // A server may say that an output is as before, in place of repeating it.
  const rerun = await analyst.runFromTop();
  if (!/Same output as you saw.*\b7\]/.test(rerun)) assertShows(rerun, mean);
}

const REPORT = [
  "import time\nimport pandas as pd\nimport helpers",
  `orders = pd.read_csv('orders.csv', parse_dates=['date'])\ntime.sleep(${LOAD_SECONDS})\nprint(orders.shape)`,
  "sales = helpers.clean(orders)",
  "print(sales.groupby('product').price.mean().round(1))",
  "rates = pd.read_csv('rates.csv', index_col='region').rate",
  "taxed = sales.assign(due=sales.units * sales.price * sales.region.map(rates))",
  "print('Due', taxed.due.sum())",
];
const RIGHT = { factor: 10, north: 3 };

/** The helper changes the frame in place, so that mending it takes the frame as it was loaded. */
function writeInputs(root: string, { factor, north }: typeof RIGHT): void {
  const helper = `def clean(frame):\n    frame["price"] *= ${factor}\n    return frame\n`;
  Deno.writeTextFileSync(join(root, "helpers.py"), helper);
  Deno.writeTextFileSync(join(root, "rates.csv"), `region,rate\nnorth,${north}\nsouth,1\neast,1\nwest,1\n`);
}

function due(counts: (order: typeof ORDERS[number]) => boolean): number {
  const rate = (region: string): number => region === "north" ? RIGHT.north : 1;
  return sum((order) => counts(order) ? order.units * order.cents * RIGHT.factor * rate(order.region) : 0);
}

/** Leaves the notebook that the other jobs go on with. It is not measured. */
export async function makeReport(analyst: Analyst, root: string): Promise<void> {
  writeInputs(root, { factor: 100, north: 2 });
  await analyst.create();
  assertShows(await analyst.add(...REPORT), "Due ");
}

export async function repair(analyst: Analyst, root: string): Promise<void> {
  writeInputs(root, RIGHT);
  assertShows(await analyst.catchUp("helpers", [1, 2, 3, 4, 5, 6]), `Due ${due(() => true)}`);
}

export async function afterCrash(analyst: Analyst): Promise<void> {
  await analyst.recover();
  const shown = `Online ${due(({ channel }) => channel === "web")}`;
  await addLast(analyst, "print('Online', taxed.due[taxed.channel == 'web'].sum())", shown);
}

export async function afterNight(analyst: Analyst): Promise<void> {
  assertShows(await analyst.resume(), "helpers.clean");
  const shown = `Cocoa ${due(({ product }) => product === "cocoa")}`;
  await addLast(analyst, "print('Cocoa', taxed.due[taxed['product'] == 'cocoa'].sum())", shown);
}
