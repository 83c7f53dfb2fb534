import { asFailure } from "../../common/failure.ts";
import { findingText, verdictLine, wroteLine } from "../../operations/replies/verify.ts";
import { countOf } from "../../common/quantities.ts";
import { LiveNotebook } from "../../live/live_notebook.ts";
import { countVerdicts, type VerifyReport } from "../../common/verify_report.ts";
import { Verification } from "../../verify/verification.ts";
import { warnOfMissingKernelspec } from "./fix_kernel.ts";
import { cellSecondsFrom, locateNotebook, onStopSignal } from "./local_notebook.ts";
import { type SharedOptions, usage } from "./options.ts";
import { showProgress } from "./progress.ts";

export interface VerifyOptions extends SharedOptions {
  readonly json?: boolean;
  readonly lax?: boolean;
  readonly clean?: boolean;
  readonly jobs?: string;
  readonly timeout?: string;
}

export async function verifyCommand(given: readonly string[], options: VerifyOptions): Promise<number> {
  const jobs = Number(options.jobs ?? navigator.hardwareConcurrency);
  if (!Number.isInteger(jobs) || jobs < 1) throw usage("--jobs takes how many notebooks may run at once.");
  const cellSeconds = cellSecondsFrom(options.timeout);
  const paths = [...new Set(given)];
  const reports = new Map<string, VerifyReport>();
  const running = new Map<string, Verification>();
  let signalStatus: number | undefined;
  onStopSignal((status) => {
    // A kernel that is still starting is waited for, so as to end it. A second signal means not to wait.
    if (signalStatus) Deno.exit(status);
    signalStatus = status;
    for (const verification of running.values()) verification.stop();
  });

  async function verifyOn(path: string, kernel?: string): Promise<VerifyReport> {
    const { client, path: key } = locateNotebook(path, options, "verify", { kernel });
    const notebook = new LiveNotebook(key, client.root);
    const verification = new Verification(notebook, await notebook.sync.read(), client, {
      cellSeconds,
      isLax: options.lax,
    });
    running.set(path, verification);
    await (signalStatus ? verification.stop() : verification.ended);
    running.delete(path);
    progress.clear();
    if (notebook.unmetDependencies) console.error(`${path}: ${notebook.unmetDependencies}`);
    if (!kernel) warnOfMissingKernelspec(notebook, path);
    return { ...verification.report(client), path };
  }

  async function verify(path: string): Promise<VerifyReport> {
    if (signalStatus) return unverified(path, "stopped");
    try {
      if (!options.clean) return await verifyOn(path);
      const { inCleanEnvironment } = await import("./clean_environment.ts");
      const onProgress = (message: string): void => {
        progress.clear();
        console.error(`${path}: ${message}`);
      };
      return await inCleanEnvironment(
        locateNotebook(path, options, "verify"),
        onProgress,
        (python) => verifyOn(path, python),
      );
    } catch (error) {
      return { ...unverified(path, "finished"), failure: String(asFailure(error)) };
    }
  }

  const tally = (): string => `[${reports.size}/${paths.length}]`;
  const progress = showProgress(() =>
    `${tally()} ${[...running].map(([path, { progress }]) => `${path}: ${progress}`).join("; ")}`
  );
  const waiting = paths.values();
  await Promise.all(
    paths.slice(0, jobs).map(async () => {
      for (const path of waiting) {
        const report = await verify(path);
        reports.set(path, report);
        progress.clear();
        if (options.json) console.error(`${tally()} ${verdictLine(report)}`);
        else console.log(`${paths.length > 1 ? `${tally()} ` : ""}${reportText(report)}`);
      }
    }),
  );
  progress.end();

  const notebooks = paths.map((path) => reports.get(path)!);
  const passed = notebooks.filter(({ passes }) => passes).length;
  const reproduces = notebooks.every((report) => report.reproduces);
  if (options.json) console.log(JSON.stringify({ passes: passed === paths.length, reproduces, notebooks }, null, 2));
  else if (paths.length > 1) console.log(`${passed} of ${countOf(paths.length, "notebook")} passed.`);
  return signalStatus ?? (passed === paths.length ? 0 : 1);
}

function unverified(path: string, state: VerifyReport["state"]): VerifyReport {
  return {
    path,
    state,
    passes: false,
    reproduces: false,
    isOutdated: false,
    seconds: 0,
    counts: countVerdicts([]),
    cells: [],
  };
}

function reportText(report: VerifyReport): string {
  const problems = report.cells.filter(({ verdict, detail }) =>
    verdict === "differs" || verdict === "fails" || (verdict === "not run" && detail)
  );
  const details = [report.failure ?? [], problems.map(findingText), report.wrote?.length ? wroteLine(report.wrote) : []]
    .flat();
  return [verdictLine(report), ...details.map((text) => text.replace(/^/gm, "  "))].join("\n");
}
