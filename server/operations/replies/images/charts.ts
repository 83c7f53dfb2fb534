import type { Chart } from "../../../common/outputs/charts/spec.ts";
import { maskJson, secretsIn } from "../../../common/secrets/mask.ts";
import { type ChartPicture, drawCharts } from "../../../pictures/charts.ts";

/** With the last chart's own time, this stays within the minute after which clients give a call up. */
const MOST_SECONDS = 15;

/** Secrets are masked first, since a label or a reason would show them. */
export async function drawForModel(charts: readonly Chart[]): Promise<ChartPicture[]> {
  const masked = await Array.fromAsync(
    charts,
    async (chart) => (await secretsIn(JSON.stringify(chart))).length > 0 ? await maskJson(chart) : chart,
  );
  return await drawCharts(masked, MOST_SECONDS);
}
