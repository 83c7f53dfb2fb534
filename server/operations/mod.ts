import { asFailure, Failure } from "../failure.ts";
import { isRecord } from "../notebook/format.ts";
import { type ModelReply, Reply } from "../present/reply.ts";
import type { Grant } from "../workspace/grant.ts";
import { editNotebook } from "./editing.ts";
import { exportNotebook, manageNotebook } from "./files.ts";
import { notebookHistory } from "./history.ts";
import { interruptKernel, kernelStatus, restartKernel } from "./kernel.ts";
import { listNotebooks } from "./listing.ts";
import type { Call, Operation } from "./operation.ts";
import { openNotebook, readNotebook } from "./reading.ts";
import { executeCells, runCode, waitForRun } from "./running.ts";

export type { Call, Operation };

const OPERATIONS: readonly Operation[] = [
  listNotebooks,
  openNotebook,
  readNotebook,
  editNotebook,
  executeCells,
  waitForRun,
  runCode,
  interruptKernel,
  restartKernel,
  kernelStatus,
  notebookHistory,
  manageNotebook,
  exportNotebook,
];

export const RESPONSE_FORMATS = ["text", "json"] as const;

export function reads({ effect, mostlyReads }: Operation): boolean {
  return effect === "read" || mostlyReads === true;
}

export function operationsFor({ tools, readOnly }: Grant): Operation[] {
  return OPERATIONS.filter((operation) => tools.includes(operation.set) && (!readOnly || reads(operation)));
}

function findOperation(name: string, { client }: Call): Operation {
  const operation = OPERATIONS.find((one) => one.name === name && client.grant.tools.includes(one.set));
  if (!operation) {
    const names = operationsFor(client.grant).map(({ name }) => name).join(", ");
    throw new Failure("not_found", `There is no tool ${JSON.stringify(name)}. Use one of ${names}.`);
  }
  if (!reads(operation)) client.requireWrite(`call ${name}`);
  return operation;
}

/** Some clients send null for every optional field that a model leaves out. */
function withoutNulls(value: unknown, depth = 0): unknown {
  if (depth > 2) return value;
  if (Array.isArray(value)) return value.map((item) => withoutNulls(item, depth + 1));
  if (!isRecord(value)) return value;
  const given = Object.entries(value).filter(([, item]) => item !== null);
  return Object.fromEntries(given.map(([key, item]) => [key, withoutNulls(item, depth + 1)]));
}

function parseInput({ name, input }: Operation, args: unknown): Record<string, unknown> {
  const { data, error } = input.safeParse(args);
  if (!error) return data;
  const problems = error.issues.slice(0, 5).map(({ path, message }) => `${path.join(".") || name}: ${message}`);
  throw new Failure("invalid_arguments", `${problems.join("; ")}. It takes ${Object.keys(input.shape).join(", ")}.`);
}

/** Runs an operation and words its result, or its failure, for a model. Never throws. */
export async function callForModel(name: string, args: Record<string, unknown>, call: Call): Promise<ModelReply> {
  const { responseFormat = "text", ...rest } = withoutNulls(args) as Record<string, unknown>;
  let reply = new Reply();
  let data: unknown;
  let format: "text" | "json" = "text";
  try {
    const operation = findOperation(name, call);
    if (!RESPONSE_FORMATS.some((known) => known === responseFormat)) {
      throw new Failure("invalid_arguments", 'responseFormat is "text" or "json". Send it again with one of those.');
    }
    if (responseFormat === "json" && reads(operation)) format = "json";
    const input = parseInput(operation, rest);
    data = await operation.run(input, call);
    await operation.present(data, reply, input, call);
  } catch (error) {
    reply = new Reply();
    reply.fail(String(asFailure(error)));
  }
  return await reply.finish(format, data, call.signal.aborted ? [] : call.client.notices.splice(0));
}
