/** Turns the short ways to name a notebook, by `server` or by leaving `path` out, into a full path. */
import { Failure } from "../common/failure.ts";
import type { Call } from "../clients/call.ts";
import type { Client } from "../clients/client.ts";
import { NAMED_PATH } from "../common/named_path.ts";
import { notebookPath, type Operation, reads } from "./operation.ts";

type Arguments = Record<string, unknown>;

/** The arguments that hold a path on the same server as the notebook. */
export const PATH_ARGUMENTS = ["path", "to", "output"];

export function takesServer({ set, input: { shape } }: Operation): boolean {
  return set === "notebook" && "path" in shape && !("server" in shape);
}

export function needsNotebook({ input }: Operation): boolean {
  return input.shape.path === notebookPath;
}

function onServer(operation: Operation, { server, ...args }: Arguments): Arguments {
  if (server === undefined || server === "") return args;
  if (typeof server !== "string" || NAMED_PATH.exec(`${server}://`)?.[1] !== server) {
    throw new Failure("invalid_arguments", "server is a name that connect_server gave. list_servers shows them.");
  }
  if (!needsNotebook(operation)) args.path ??= "";
  for (const name of PATH_ARGUMENTS) {
    const path = args[name];
    if (typeof path === "string" && !path.startsWith(`${server}://`)) args[name] = `${server}://${path}`;
  }
  if (args.path === undefined) throw new Failure("invalid_arguments", "server needs path. Name the notebook.");
  return args;
}

function activePath(operation: Operation, { client, workspace }: Call): string | undefined {
  const active = workspace.activeNotebookFor(client);
  if (active === undefined) return undefined;
  const { lastRead = active } = client;
  if (lastRead === active || reads(operation)) return client.show(active);
  throw new Failure(
    "revision_conflict",
    `The editor's active notebook is now ${client.show(active)}, but you last read ${client.show(lastRead)}. ` +
      "Nothing was done. Send the call again with path.",
  );
}

export function withFullPaths(operation: Operation, given: Arguments, call: Call): Arguments {
  const args = takesServer(operation) ? onServer(operation, given) : given;
  return needsNotebook(operation) && !args.path ? { ...args, path: activePath(operation, call) } : args;
}

export function requireOneSource(client: Client, from: string, to: string): void {
  if (client.sourceOf(from) === client.sourceOf(to)) return;
  throw new Failure("invalid_arguments", "A rename stays on one server, or in the root. Copy it, and then delete it.");
}

/** Gives the new name in place of the advice to create a notebook, if the one that a call missed has been renamed. */
export async function withNewName(failure: Failure, path: string, { client, workspace }: Call): Promise<Failure> {
  const { files } = client.sourceOf(path);
  const key = client.resolveNotebook(path);
  const now = workspace.renamedTo(key);
  if (!files || now === undefined || !client.reaches(now) || await files.stat(key) || !await files.stat(now)) {
    return failure;
  }
  const [from, to] = [key, now].map((one) => JSON.stringify(client.show(one)));
  return new Failure("not_found", `${from} has been renamed to ${to}. Send the call again with that path.`);
}

/** Tells a model, whatever it asked, that the notebook it named differs from its file. */
export function noteUnsaved({ client, addressed }: Call): void {
  if (!addressed?.notebook.isUnsaved) return;
  client.notices.push(
    `${
      client.show(addressed.notebook.path)
    } is unsaved in VS Code. Tools see the editor's state; saving is the person's.`,
  );
}

/** Remembers which notebook a client has in mind, after a call that went well. */
export function noteAddressed(operation: Operation, { client, addressed }: Call): void {
  if (addressed && (reads(operation) || client.lastRead === undefined)) client.lastRead = addressed.notebook.path;
}
