/** A colleague's notebook of 40 cells, which once ran and now has six faults. */
import { join } from "node:path";
import { joinText } from "../../../server/common/notebook/format.ts";
import { cellId, writeNotebook } from "../notebooks.ts";
import { NOTEBOOK } from "../product.ts";
import { type Job, replace, type ScriptedAgent } from "./job.ts";
import { ordersCsv } from "./orders.ts";

const CELLS = [
  "# Orders in 2025\nRevenue by region, product and month, for the yearly review.",
  "import time\nimport numpy as np\nimport pandas as pd\nimport matplotlib.pyplot as plt",
  "from tqdm import tqdm",
  "TAX = 0.2\nTOP = 5",
  "orders = pd.read_csv('orders.csv', parse_dates=['date'])\ntime.sleep(2)  # stands for a slow load",
  "len(orders)",
  "orders.head()",
  "orders.isna().sum()",
  "# Cleaning",
  "def parse_discount(text):\n    if text == 'none':\n        return 0.0\n    return float(text.rstrip('%')) / 100",
  "clean = orders.assign(discount=orders.discount.map(parse_discount))",
  "priced = clean.assign(price=clean.price / 100)",
  "round(priced.price.mean(), 3).item()",
  "sales = priced.assign(revenue=priced.units * priced.price * (1 - priced.discount))",
  "sales[['units', 'price', 'revenue']].describe().round(2)",
  "print(f'{sales.customer.nunique()} customers')",
  "# Regions and products",
  "by_region = sales.groupby('region').revenue.sum().round()",
  "by_region",
  "by_region.plot.bar(title='Revenue by region');",
  "units = sales.pivot_table(index='product', columns='region', values='units', aggfunc='sum')",
  "units",
  "sales.channel.value_counts()",
  "ratings = sales.groupby('product').rating.mean().round(2)",
  "ratings.sort_values().tail(TOP)",
  "targets = pd.read_csv('targets.csv', index_col='region').target",
  "(by_region / targets).round(2)",
  "# Months",
  "monthly = sales.groupby(sales.date.dt.month).units.sum()",
  "monthly.plot(title='Units by month');",
  "monthly.idxmax().item()",
  "growth = monthly.pct_change().dropna()",
  "print(f'Mean growth {growth.mean():.1%}')",
  "rng = np.random.default_rng(0)\nmeans = []\nfor draw in tqdm(range(100)):\n" +
  "    means.append(rng.choice(sales.units, 500).mean())\n    time.sleep(.02)\n    print(f'draw {draw}: {means[-1]:.3f}')",
  "np.percentile(means, [2.5, 97.5]).round(2)",
  "plt.hist(means);",
  "total = sales.revenue.sum()",
  "print(f'Tax due: {total * TAX:,.0f}')",
  "sales.groupby('customer').units.sum().nlargest(TOP)",
  "print(f'Total revenue: {total:,.0f}')",
];

interface Fault {
  readonly cell: number;
  /** The text that is right, and what stands in its place. */
  readonly right: string;
  readonly wrong: string;
  /** What a reply has to say for the agent to know of it. */
  readonly symptom: RegExp;
  /** What the agent has to learn before it can mend it, and the code that tells it if the failure did not. */
  readonly cause?: { readonly fact: RegExp; readonly code: string };
}

/** In the order in which a run meets them. */
const FAULTS: readonly Fault[] = [
  { cell: 2, right: "import tqdm", wrong: "import tqdm\nimport seaborn as sns", symptom: /seaborn/ },
  {
    cell: 9,
    right: "text == 'none'",
    wrong: "text == ''",
    symptom: /ValueError/,
    cause: { fact: /'none'/, code: "orders.discount.unique()" },
  },
  {
    cell: 23,
    right: "groupby('product')",
    wrong: "groupby('item')",
    symptom: /KeyError/,
    cause: { fact: /\bproduct\b/, code: "list(sales.columns)" },
  },
  {
    cell: 25,
    right: "'targets.csv'",
    wrong: "'data/targets.csv'",
    symptom: /data\/targets\.csv/,
    cause: { fact: /['"]targets\.csv['"]/, code: "import glob; glob.glob('**/*.csv', recursive=True)" },
  },
  { cell: 31, right: "monthly.pct", wrong: "per_month.pct", symptom: /per_month/ },
];
/** This one raises nothing, and makes every sum a hundred times too large. */
const CENTS = { cell: 11, right: "clean.price / 100", wrong: "clean.price" };

function editStored(path: string, edit: (cells: Record<string, unknown>[]) => void): void {
  const notebook = JSON.parse(Deno.readTextFileSync(path));
  edit(notebook.cells);
  Deno.writeTextFileSync(path, JSON.stringify(notebook, null, 1));
}

/** Learns what it has to of these faults, and gives the edits that mend them. */
async function cureFor(
  agent: ScriptedAgent,
  faults: readonly Omit<Fault, "symptom">[],
  known: string,
): Promise<object[]> {
  const unread = faults.filter(({ wrong }) => !agent.exchanges.some(({ reply }) => reply.includes(wrong)));
  const cellIds = unread.map(({ cell }) => cellId(cell));
  if (cellIds.length > 0) await agent.call("read_notebook", { cellIds, includeOutputs: false });
  for (const { cause } of faults) {
    if (cause && !cause.fact.test(known)) await agent.call("run_code", { code: cause.code }, cause.fact);
  }
  return faults.map(({ cell, right, wrong }) => replace(cellId(cell), wrong, right));
}

export const repair: Job = {
  key: "repair",
  title: "Repair a notebook of 40 cells",
  async prepare(root, runNotebook) {
    const path = join(root, NOTEBOOK);
    Deno.writeTextFileSync(join(root, "orders.csv"), ordersCsv(5_000));
    Deno.writeTextFileSync(join(root, "targets.csv"), "region,target\neast,7000\nnorth,7500\nsouth,6500\nwest,7000\n");
    writeNotebook(path, CELLS);
    editStored(path, (cells) => {
      for (const [at, { id, source }] of cells.entries()) {
        if (CELLS[at].startsWith("# ")) cells[at] = { cell_type: "markdown", id, metadata: {}, source };
      }
    });
    await runNotebook();
    editStored(path, (cells) => {
      for (const { cell, right, wrong } of [...FAULTS, CENTS]) {
        cells[cell].source = joinText(cells[cell].source).replace(right, wrong);
      }
    });
  },
  async perform(agent) {
    // A cell's own line quotes its code, which is no warning.
    const remarks = (await agent.call("open_notebook")).replace(/^\[\d+\] \w+ id=\w+ rev=.*$/gm, "");
    const foreseen = FAULTS.filter(({ symptom }) => symptom.test(remarks));
    let edits = await cureFor(agent, foreseen, remarks);
    const goOn = (expected: RegExp): Promise<string> =>
      edits.length > 0 ? agent.editAndRunStale(edits, expected) : agent.runStale(expected);
    for (const fault of FAULTS.filter((fault) => !foreseen.includes(fault))) {
      edits = await cureFor(agent, [fault], await goOn(fault.symptom));
    }
    await goOn(/Total revenue: \d,\d{3},\d{3}/);
    await agent.editAndRunStale(await cureFor(agent, [CENTS], ""), /Total revenue: \d\d,\d{3}$/m);
    await agent.call("restart_kernel", { runAll: true }, /^Ran 36 cells\./m);
  },
};
