/** The servers that the clients of a root have connected. */
import { Failure } from "../../common/failure.ts";
import { countOverdue } from "../../kernels/remote/ownership.ts";
import { type RunningServer, runningServers } from "../../kernels/remote/server/running_servers.ts";
import { isLoopback } from "../../common/loopback.ts";
import type { Client } from "../../clients/client.ts";
import type { Workspace } from "../../clients/workspace.ts";
import { admitsAnyone, handshake, liveOnes, type Login, matchRunning } from "./handshake.ts";
import { readPastedUrl } from "../../common/pasted_url.ts";
import { ServerSource } from "./server_source.ts";

export interface ServerEntry {
  readonly url: string;
  /** Set while it is connected. */
  readonly name?: string;
  readonly discovered: boolean;
  /** The folder that a discovered server serves. */
  readonly root?: string;
}

export interface Connected {
  readonly name: string;
  readonly url: string;
  /** What the URL showed: a notebook, a folder, or the top folder. */
  readonly path: string;
  readonly warnings: string[];
}

/** Counts the kernels that were notebench's own. */
export interface Disconnected {
  readonly kernelsStopped: number;
  /** Those on a server that did not answer. */
  readonly kernelsLeft: number;
}

export interface ConnectRequest extends Login {
  readonly url: string;
  readonly name?: string;
  /** Refuses a server that is neither on loopback nor discovered. */
  readonly onlyNearby?: boolean;
}

/** Every source that a root has had, by URL. Open notebooks keep theirs, so connecting again brings them back. */
const everConnected = new WeakMap<object, Map<string, ServerSource>>();

function sourcesOf(workspace: Workspace, client: Client): ServerSource[] {
  return workspace.connections.reachedBy(client).filter((source) => source instanceof ServerSource);
}

/** A running server opens files beyond the root, with a token that no read-only client was given. */
function discoveredBy({ grant }: Client): RunningServer[] {
  return grant.readOnly ? [] : runningServers(grant.env);
}

export async function serversFor(workspace: Workspace, client: Client): Promise<ServerEntry[]> {
  const running = await liveOnes(discoveredBy(client));
  const connected = sourcesOf(workspace, client).map(({ name, connection: { url } }) => {
    return { name, url, match: matchRunning(new URL(url), running) };
  });
  return [
    ...connected.map(({ name, url, match }) => ({ name, url, discovered: match !== undefined, root: match?.root })),
    ...running.filter((server) => !connected.some(({ match }) => match === server))
      .map(({ url, root }) => ({ url, discovered: true, root })),
  ];
}

function freeName(url: URL, taken: ReadonlyMap<string, unknown>): string {
  const plain = isLoopback(url.hostname) ? `local-${url.port || 80}` : url.hostname.replace(/[^\w.-]/g, "");
  let name = plain;
  for (let count = 2; taken.has(name); count++) name = `${plain}-${count}`;
  return name;
}

export async function connect(workspace: Workspace, client: Client, request: ConnectRequest): Promise<Connected> {
  const { token, readings } = readPastedUrl(request.url);
  const running = discoveredBy(client);
  const allowed = readings.filter(({ base }) =>
    !request.onlyNearby || isLoopback(base.hostname) || matchRunning(base, running)
  );
  if (allowed.length === 0) {
    throw new Failure(
      "permission_denied",
      "This page connects only to servers on this machine. Ask the agent to connect to another, and it will show here.",
    );
  }
  const { password } = request;
  const credentials: Login = password === undefined ? { token: request.token?.trim() || token } : { password };
  const { readOnly, isEmbedded } = client.grant;
  // Whoever has just a read-only HTTP token may be anywhere, and must not have this machine reach out for them.
  if (client.pid === undefined && !isEmbedded) client.requireWrite("connect a server");
  if ((credentials.token ?? password) === undefined) client.requireWrite("connect a server without its token");
  const { connection, path } = await handshake(allowed, credentials, running);
  if (readOnly && await admitsAnyone(connection)) client.requireWrite("connect a server that asks for no token");

  const servers = workspace.connections.of(client);
  if (!everConnected.has(servers)) everConnected.set(servers, new Map());
  const known = everConnected.get(servers)!;
  const source = known.get(connection.url) ??
    new ServerSource(readOnly ? crypto.randomUUID() : client.root.path, connection);
  const url = new URL(connection.url);
  const isConnected = servers.get(source.name) === source;
  // Others on this root may be using the name that it has.
  const name = isConnected ? source.name : request.name ?? freeName(url, servers);
  if (!isConnected && servers.has(name)) {
    const message = `Another server is connected as ${JSON.stringify(name)}. Choose another name, or disconnect that.`;
    throw new Failure("already_exists", message, {
      forPerson: {
        en: "Another server has that name. Choose another.",
        zh: "已有服务器使用该名称，请换一个。",
      },
    });
  }
  source.connection.takeCredentials(connection);
  source.rooms.close();
  source.name = name;
  known.set(connection.url, source);
  servers.set(name, source);
  const warnings = [
    (request.name ?? name) !== name && "It was connected already, and keeps its name.",
    url.protocol === "http:" && !isLoopback(url.hostname) &&
    "This is plain HTTP, so others on the network can read it all.",
  ].filter((warning) => typeof warning === "string");
  return { name, url: connection.url, path: `${name}://${path}`, warnings };
}

export async function disconnect(workspace: Workspace, client: Client, name: string): Promise<Disconnected> {
  const source = sourcesOf(workspace, client).find((source) => source.name === name);
  if (!source) {
    throw new Failure("not_found", `No server named ${JSON.stringify(name)} is connected. list_servers shows them.`);
  }
  workspace.connections.of(client).delete(name);
  const open = workspace.notebooks.filter((notebook) => notebook.source === source);
  const own = open.filter(({ slot: { kernel } }) => kernel && !kernel.sharedWith).length;
  await Promise.all(open.map((notebook) => notebook.stopKernel("was left when its server was disconnected")));
  source.close();
  const kernelsLeft = countOverdue(source.connection);
  return { kernelsStopped: Math.max(0, own - kernelsLeft), kernelsLeft };
}
