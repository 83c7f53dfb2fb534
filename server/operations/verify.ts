import * as z from "zod";
import { Failure } from "../common/failure.ts";
import { type Call, notebookAt } from "../clients/call.ts";
import type { PlannedCode } from "../common/call_plan.ts";
import type { Notebook } from "../common/notebook/notebook.ts";
import { requireApproved } from "../live/runs/approval.ts";
import type { VerifyReport } from "../common/verify_report.ts";
import type { Verification } from "../verify/verification.ts";
import { DEFAULT_WAIT_SECONDS, defaultWait, PROGRESS_INTERVAL_MS, timeoutSeconds } from "./follow_runs.ts";
import { defineOperation, notebookPath } from "./operation.ts";
import { plannedCode } from "./planning.ts";

const loadVerification = () => import("../verify/verification.ts");

function codeToVerify(snapshot: Notebook): PlannedCode[] {
  return plannedCode(snapshot, snapshot.codeCellIds, { honourSkipTag: true });
}

export const verifyNotebook = defineOperation({
  name: "verify_notebook",
  description: "Runs all cells on a separate fresh kernel and compares with the stored outputs. Saves nothing.",
  // The cells may write files of their own.
  effect: "destroy",
  isOpenWorld: true,
  input: z.strictObject({ path: notebookPath, timeoutSeconds, stop: z.boolean().optional() }),
  effectOf: ({ stop }) => stop ? "stops" : "verifies",
  async plan({ path }, call) {
    const notebook = notebookAt(call, path);
    const code = codeToVerify(await notebook.sync.read());
    const earlier = (await loadVerification()).Verification.of(notebook);
    return earlier && isWanted(earlier, call) ? { isUnderWay: true } : { code };
  },
  async run({ path, timeoutSeconds, stop }, call): Promise<VerifyReport> {
    const { client } = call;
    const notebook = notebookAt(call, path);
    const { Verification } = await loadVerification();
    if (stop) {
      const verification = Verification.of(notebook);
      if (verification?.state !== "running") {
        throw new Failure("invalid_arguments", "No verification is under way. Leave stop out to start one.");
      }
      verification.stop();
      await waitFor(verification, DEFAULT_WAIT_SECONDS, call);
      return conclude(verification, call);
    }
    await notebook.saver.flush();
    await notebook.freshness.settle();
    const snapshot = await notebook.sync.read();
    const earlier = Verification.of(notebook);
    const wanted = earlier && isWanted(earlier, call) ? earlier : undefined;
    if (!wanted && call.approved) requireApproved(call.approved, codeToVerify(snapshot));
    call.task?.throwIfAborted();
    const verification = wanted ?? new Verification(notebook, snapshot, client);
    if (verification !== earlier) {
      notebook.track(verification);
      call.task?.addEventListener("abort", () => verification.stop());
    }
    verification.awaitedBy.add(client);
    await waitFor(verification, timeoutSeconds ?? defaultWait(call), call);
    return conclude(verification, call);
  },
  async present(report, reply, { path }, call) {
    reply.card?.addVerification(report, notebookAt(call, path).sync.known);
    (await import("./replies/verify.ts")).presentVerification(reply, report);
  },
});

export const lastVerification = defineOperation({
  name: "last_verification",
  description: "Gives the verification that is under way or ended last, without starting one.",
  effect: "read",
  input: z.strictObject({ path: notebookPath }),
  async run({ path }, call): Promise<{ report?: VerifyReport }> {
    const notebook = notebookAt(call, path);
    const verification = (await loadVerification()).Verification.of(notebook);
    if (verification && call.client.grant.readOnly) {
      // A report quotes outputs, which may have been removed since.
      await notebook.sync.read();
      if (verification.isOutdated) return {};
    }
    return { report: verification?.report(call.client) };
  },
});

/** Whether this call is after its result, and not a new one. The client that awaited it may have been restarted. */
function isWanted(verification: Verification, { client }: Call): boolean {
  const { state, awaitedBy, wasReported } = verification;
  return state === "running" || awaitedBy.has(client) ||
    (state === "finished" && !wasReported && !verification.isOutdated);
}

async function waitFor(verification: Verification, seconds: number, { signal, progress }: Call): Promise<void> {
  const { promise: givenUp, resolve } = Promise.withResolvers<unknown>();
  const timer = setTimeout(resolve, signal.aborted ? 0 : seconds * 1000);
  const ticker = progress && setInterval(() => progress(verification.progress), PROGRESS_INTERVAL_MS);
  signal.addEventListener("abort", resolve);
  await Promise.race([verification.ended, givenUp]);
  signal.removeEventListener("abort", resolve);
  clearInterval(ticker);
  clearTimeout(timer);
}

function conclude(verification: Verification, { client, signal }: Call): VerifyReport {
  // Nobody will read this reply, so the result is kept for the next call.
  signal.throwIfAborted();
  if (verification.state !== "running") {
    verification.awaitedBy.delete(client);
    verification.wasReported = true;
  }
  return verification.report(client);
}
