/** Whole jobs beside other servers: the time, calls and characters of each. */
import { type Environment, withDataLibraries } from "../../environment.ts";
import { figure, ratioCell, table } from "../../report.ts";
import { type Cost, type Server, Tally } from "./analyst.ts";
import { JUPYTER_MCP_SERVER } from "./jupyter_mcp_server.ts";
import { MARIMO } from "./marimo.ts";
import { NOTEBENCH } from "./notebench.ts";
import * as work from "./work.ts";

const JOBS = [
  { title: "A first analysis" },
  { title: "Repair below a slow load", timeTarget: 10 },
  { title: "Go on after a crash", timeTarget: 10 },
  { title: "Go on after a night", timeTarget: 10 },
];
const READING_TARGET = 3;

/** In the order of {@link JOBS}. */
async function costsOn(server: Server, environment: Environment): Promise<Cost[]> {
  console.error(`Measuring: whole jobs on ${server.name}`);
  const [tally, first, second] = [new Tally(), environment.newFolder(), environment.newFolder()];
  [first, second].forEach(work.writeOrders);
  const costs = [];
  {
    await using analyst = server.newAnalyst(environment, second, tally);
    await work.makeReport(analyst, second);
    costs.push(await tally.costOf(() => work.repair(analyst, second)));
    await analyst.crash();
    costs.push(await tally.costOf(() => work.afterCrash(analyst)));
    await analyst.leave();
    costs.push(await tally.costOf(() => work.afterNight(analyst)));
  }
  // Last, so that no server's first start is on the clock.
  await using analyst = server.newAnalyst(environment, first, tally);
  return [await tally.costOf(() => work.firstAnalysis(analyst)), ...costs];
}

export async function peerJobsTable(given: Environment, { alone }: { alone: boolean }): Promise<string> {
  const environment = await withDataLibraries(given);
  const servers = alone ? [NOTEBENCH] : [NOTEBENCH, JUPYTER_MCP_SERVER, MARIMO];
  const costs = await Array.fromAsync(servers, (server) => costsOn(server, environment));
  const lines = JOBS.flatMap(({ title, timeTarget }, job) =>
    servers.map(({ name }, side) => {
      const [own, { milliseconds, calls, read, written }] = [costs[0][job], costs[side][job]];
      const counts = [calls, read, written].map((count) => count.toLocaleString("en"));
      const ratios = side === 0
        ? ["", ""]
        : [ratioCell(milliseconds / own.milliseconds, timeTarget), ratioCell(read / own.read, READING_TARGET)];
      return [side === 0 ? title : "", name, `${figure(milliseconds)} ms`, ...counts, ...ratios];
    })
  );
  return table(["Job", "Server", "Time", "Calls", "Read", "Written", "Ratio of time", "Ratio of reading"], lines);
}
