import { join } from "node:path";
import { BOARD } from "../board/folder.ts";
import type { CallPlan } from "../common/call_plan.ts";
import { asFailure, Failure } from "../common/failure.ts";
import { knownSecrets } from "../common/secrets/known_secrets.ts";
import { maskSecretsNow } from "../common/secrets/mask.ts";
import { exists } from "../files/stat.ts";
import { type Grant, TOOL_SETS, type ToolSet } from "../clients/grant.ts";
import { isRecord } from "../common/is_record.ts";
import { type ModelReply, Reply } from "./replies/reply.ts";
import { type Call, notebookAt } from "../clients/call.ts";
import { needsNotebook, noteAddressed, noteUnsaved, withFullPaths, withNewName } from "./addressing.ts";
import { isNotebookName } from "../live/files.ts";
import { parseArguments, withoutNulls } from "../common/arguments.ts";
import { completeCode, inspectCode, setSelection } from "./assistance.ts";
import { BOARD_OPERATIONS } from "./board/mod.ts";
import { listDeleted, restoreAs } from "./deleted.ts";
import { editNotebook } from "./editing.ts";
import { previewTable, readText, saveText, statFile } from "./file_contents.ts";
import { exportNotebook, exportPath, manageNotebook } from "./files.ts";
import { deleteFile, listFolder, makeFolder, manageFolder, moveFile, uploadFile } from "./folders.ts";
import { notebookHistory, undoChange } from "./history.ts";
import { interruptKernel, restartKernel } from "./kernel.ts";
import { kernelStatus } from "./kernel_status.ts";
import { listFiles } from "./list_files.ts";
import { listNotebooks } from "./listing.ts";
import { locateCell } from "./locate_cell.ts";
import { followServers } from "./nearby_servers.ts";
import { noteTabs, watchTab } from "./open_tab.ts";
import { watchRenames } from "./outside_renames.ts";
import { type Operation, reads } from "./operation.ts";
import { editCells, saveSource } from "./panel_editing.ts";
import { checkNotebook } from "./preflight.ts";
import { holdToApproval, planOf } from "./planning.ts";
import { openNotebook, readNotebook } from "./reading.ts";
import { reviewChanges } from "./review.ts";
import { listCheckpoints, rewindKernel } from "./rewind.ts";
import { executeCells, runCode, waitForRun } from "./running.ts";
import { noteSecrets, readError } from "./secrets.ts";
import { connectServer, disconnectServer, listServers, logInServer } from "./servers.ts";
import { inspectVariables, readTable } from "./variables.ts";
import { lastVerification, verifyNotebook } from "./verify.ts";

export type { Call, Operation };

const ALL = [
  listNotebooks,
  openNotebook,
  readNotebook,
  editNotebook,
  executeCells,
  waitForRun,
  runCode,
  inspectVariables,
  interruptKernel,
  restartKernel,
  rewindKernel,
  listCheckpoints,
  kernelStatus,
  notebookHistory,
  verifyNotebook,
  manageNotebook,
  exportNotebook,
  listServers,
  connectServer,
  disconnectServer,
  logInServer,
  saveSource,
  editCells,
  undoChange,
  reviewChanges,
  completeCode,
  inspectCode,
  readTable,
  lastVerification,
  locateCell,
  readError,
  checkNotebook,
  setSelection,
  listFolder,
  makeFolder,
  manageFolder,
  uploadFile,
  deleteFile,
  moveFile,
  listFiles,
  listDeleted,
  restoreAs,
  statFile,
  readText,
  saveText,
  previewTable,
  exportPath,
  ...BOARD_OPERATIONS,
] as const;

export type AnyOperation = (typeof ALL)[number];

const OPERATIONS: readonly Operation[] = ALL;
const TOOLS = OPERATIONS.filter(({ present }) => present);

export const RESPONSE_FORMATS = ["text", "json"] as const;

/** The sets whose tools are offered now. By default the board's wait until there is one, to keep the list short. */
export function toolSetsFor({ root, tools }: Grant): readonly ToolSet[] {
  return tools ?? (exists(join(root, BOARD)) ? TOOL_SETS : ["notebook"]);
}

/** Whether a call of this tool may bring a board into being. */
export function isBoardTool(name: string): boolean {
  return BOARD_OPERATIONS.some((operation) => operation.name === name);
}

export function toolOperationsFor(grant: Grant): Operation[] {
  const sets = toolSetsFor(grant);
  return TOOLS.filter((operation) =>
    (sets.includes(operation.set) || (!grant.tools && operation.isOfferedByDefault)) &&
    (!grant.readOnly || reads(operation))
  );
}

/** The names of the tools that a client with this grant is not offered now. */
export function toolsWithheldFrom(grant: Grant): Set<string> {
  const offered = toolOperationsFor(grant);
  return new Set(TOOLS.filter((tool) => !offered.includes(tool)).map(({ name }) => name));
}

/**
 * The tools that the caller of this one may lack. Some clients, such as Codex, keep the list that they got first, so
 * only a call of one of the board's later tools shows that the caller has those.
 */
function unsureTools(grant: Grant, called: string): Set<string> {
  const hasBoard = BOARD_OPERATIONS.some(({ name, isOfferedByDefault }) => name === called && !isOfferedByDefault);
  const isSure = ({ set, isOfferedByDefault }: Operation): boolean =>
    grant.tools?.includes(set) ?? (hasBoard || set === "notebook" || isOfferedByDefault === true);
  return new Set(TOOLS.filter((tool) => !isSure(tool) || (grant.readOnly && !reads(tool))).map(({ name }) => name));
}

function findOperation(among: readonly Operation[], name: string, { client }: Call): Operation {
  const operation = among.find((one) => one.name === name && (client.grant.tools?.includes(one.set) ?? true));
  if (!operation) {
    const unsure = unsureTools(client.grant, name);
    const names = TOOLS.map(({ name }) => name).filter((name) => !unsure.has(name)).join(", ");
    throw new Failure("not_found", `There is no tool ${JSON.stringify(name)}. Use one of ${names}.`);
  }
  if (!reads(operation)) client.requireWrite(`call ${name}`);
  return operation;
}

interface Performed<Data> {
  readonly input: Record<string, unknown>;
  readonly data: Data;
  readonly call: Call;
}

/** Checks a call's arguments and finds its notebook, and then does `work` with them. */
async function withInput<Data>(
  operation: Operation,
  args: unknown,
  given: Call,
  work: (input: Record<string, unknown>, call: Call) => Promise<Data>,
): Promise<Performed<Data>> {
  const input = parseArguments(operation, isRecord(args) ? withFullPaths(operation, args, given) : args);
  const path = input.path as string;
  const mayBeFile = operation.takesDeletedFiles && !isNotebookName(path);
  const notebook = needsNotebook(operation) && !mayBeFile ? notebookAt(given, path) : undefined;
  const call = notebook ? { ...given, addressed: { path, notebook } } : given;
  if (notebook) {
    watchTab(notebook);
    watchRenames(notebook, call.workspace);
  }
  // With no server there is nothing to wait for, and calls on one notebook keep their order without a turn.
  const following = notebook && followServers(notebook, call);
  if (following) await following;
  try {
    return { input, data: await work(input, call), call };
  } catch (error) {
    const isMissing = error instanceof Failure && error.code === "not_found" && notebook;
    throw isMissing ? await withNewName(error, path, call) : error;
  } finally {
    await noteTabs(call, path);
  }
}

function perform(operation: Operation, args: unknown, given: Call): Promise<Performed<unknown>> {
  return withInput(operation, args, given, async (input, call) => {
    if (call.approved) await holdToApproval(operation, input, call);
    const data = await operation.run(input, call);
    noteAddressed(operation, call);
    return data;
  });
}

/** What a tool's call would do, or the reply that refuses it. Changes nothing, and never throws. */
export async function planCall(
  name: string,
  args: Record<string, unknown>,
  call: Call,
): Promise<CallPlan | ModelReply> {
  const { responseFormat: _format, ...rest } = withoutNulls(args) as Record<string, unknown>;
  try {
    const operation = findOperation(TOOLS, name, call);
    return (await withInput(operation, rest, call, (input, call) => planOf(operation, input, call))).data;
  } catch (error) {
    const reply = new Reply();
    reply.fail(String(asFailure(error)));
    return await reply.finish(undefined, call.client.notices.splice(0));
  }
}

/** Runs an operation and gives its data. Throws a failure. */
export async function callForData(name: string, args: unknown, call: Call): Promise<unknown> {
  const operation = findOperation(OPERATIONS, name, call);
  const performed = await perform(operation, withoutNulls(args), call);
  operation.delivered?.(performed.data, performed.input, performed.call);
  return performed.data;
}

/** Runs an operation and words its result, or its failure, for a model. Never throws. */
export async function callForModel(name: string, args: Record<string, unknown>, call: Call): Promise<ModelReply> {
  const { responseFormat = "text", ...rest } = withoutNulls(args) as Record<string, unknown>;
  const reader = { withheld: unsureTools(call.client.grant, name), advised: call.client.advised, givenPath: rest.path };
  let reply = new Reply("text", reader);
  let data: unknown;
  const card = call.wantsCard ? new (await import("./replies/card_builder.ts")).CardBuilder() : undefined;
  try {
    const operation = findOperation(TOOLS, name, call);
    if (!RESPONSE_FORMATS.some((known) => known === responseFormat)) {
      throw new Failure("invalid_arguments", 'responseFormat is "text" or "json". Send it again with one of those.');
    }
    if (responseFormat === "json" && reads(operation)) reply = new Reply("json", reader);
    knownSecrets.addEnvironment(call.client.grant.env);
    // An installer's progress may name an index with its password.
    const progress = call.progress && ((message: string): void => call.progress!(maskSecretsNow(message)));
    const performed = await perform(operation, rest, { ...call, progress });
    data = performed.data;
    noteUnsaved(performed.call);
    await noteSecrets(operation, performed.call);
    reply.card = card;
    const { addressed } = performed.call;
    if (card) card.notebook = addressed?.notebook;
    card?.set({ path: addressed && call.client.show(addressed.notebook.path) });
    await operation.present!(data, reply, performed.input, performed.call);
  } catch (error) {
    reply = new Reply("text", reader);
    reply.card = card;
    reply.fail(String(asFailure(error)));
    card?.set({ failure: asFailure(error).code });
  }
  return await reply.finish(data, call.signal.aborted ? [] : call.client.notices.splice(0));
}
