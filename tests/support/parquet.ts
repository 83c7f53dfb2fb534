import assert from "node:assert/strict";
import { venvFolder, venvProgram } from "../../scripts/python_env.ts";

const SCRIPT = `
import sys
from datetime import date, datetime, time
from decimal import Decimal
import polars as pl

for codec in sys.argv[1:]:
    pl.DataFrame({"n": range(250)}).write_parquet(f"{codec}.parquet", compression=codec, row_group_size=70)
pl.DataFrame({
    "id": [2**53 + 1, None],
    "price": pl.Series([Decimal("-12345678901234567890.10"), Decimal("0.05")], dtype=pl.Decimal(38, 2)),
    "share": pl.Series([0.1, float("nan")], dtype=pl.Float32),
    "city": ["北京", ""],
    "day": [date(1969, 12, 31), None],
    "at": [datetime(2024, 2, 29, 12, 0, 0, 1), datetime(1960, 1, 1, 0, 0, 0, 500000)],
    "clock": [time(9, 30), None],
    "tags": [["a", None], []],
    "raw": [b"\\x00\\xff", b"text"],
}).write_parquet("types.parquet")
`;

/** Has Polars write types.parquet, and for each codec a file of its name with the numbers below 250. */
export async function writeParquet(cwd: string, codecs: string[] = []): Promise<void> {
  const python = venvProgram(venvFolder("polars"), "python");
  const { success } = await new Deno.Command(python, { args: ["-c", SCRIPT, ...codecs], cwd, stderr: "inherit" })
    .output();
  assert.ok(success, "Polars wrote the files");
}
