/** An ordinary analysis, on data that is large enough for its digests to cost something. */
export const ANALYSIS = [
  "import duckdb, numpy as np, pandas as pd, polars as pl, matplotlib.pyplot as plt\n" +
  "from sklearn.ensemble import HistGradientBoostingRegressor\nfrom sklearn.model_selection import train_test_split",
  "rng = np.random.default_rng(0)\nn = 1_000_000\n" +
  "sales = pd.DataFrame({'shop': rng.choice([f'shop {k}' for k in range(50)], n), 'day': rng.integers(0, 365, n),\n" +
  "  'price': rng.gamma(2, 10, n), 'units': rng.poisson(3, n)})\nsales.to_parquet('sales.parquet')",
  "df = pd.read_parquet('sales.parquet')\ndf.head()",
  "df.shape",
  "df.describe()",
  "df['revenue'] = df.price * df.units",
  "df.isna().sum()",
  "by_shop = df.groupby('shop').revenue.agg(['sum', 'mean'])\nby_shop.head()",
  "fig, ax = plt.subplots()\nby_shop['sum'].plot.bar(ax=ax);",
  "weekly = duckdb.sql('select day // 7 as week, sum(revenue) as revenue from df group by 1 order by 1').df()",
  "weekly.plot(x='week');",
  "pl.scan_parquet('sales.parquet').group_by('shop').agg(pl.col('price').median()).sort('shop').collect()",
  "train, test = train_test_split(df[['day', 'price', 'units', 'revenue']], random_state=0)",
  "model = HistGradientBoostingRegressor(max_iter=20, random_state=0).fit(train.iloc[:, :3], train.revenue)",
  "model.score(test.iloc[:, :3], test.revenue)",
];
