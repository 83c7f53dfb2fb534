/** Finds the server that a URL means, and proves that all which notebench needs of it works. */
import { Failure } from "../../common/failure.ts";
import { type Credentials, JupyterConnection, Refusal, unlessRefused } from "../../kernels/remote/server/connection.ts";
import type { RunningServer } from "../../kernels/remote/server/running_servers.ts";
import { SLOW_MS } from "../../kernels/remote/server/silence.ts";
import { openSocket } from "../../kernels/remote/server/socket.ts";
import type { Reading } from "../../common/pasted_url.ts";

const CONNECT_MS = 15_000;
const THIS_MACHINE = ["localhost", "127.0.0.1", "[::1]"];

export interface Login {
  readonly token?: string;
  readonly password?: string;
}

/** The running server that a base URL names, whichever name for this machine it uses. */
export function matchRunning(base: URL, running: readonly RunningServer[]): RunningServer | undefined {
  const name = (url: URL): string =>
    THIS_MACHINE.includes(url.hostname) ? [url.protocol, url.port, url.pathname].join(" ") : url.href;
  return running.find(({ url }) => name(new URL(url)) === name(base));
}

/** Asks without the token, which a program that only has the port of a dead server must not be sent. */
export async function answersAsItself({ url, version }: RunningServer): Promise<boolean> {
  const signal = AbortSignal.timeout(SLOW_MS);
  const about = await new JupyterConnection(url).json<{ version?: string }>("GET", "api", { signal }).catch(() => {});
  // The classic Notebook's file has no version.
  return typeof about?.version === "string" && about.version === (version ?? about.version);
}

export async function liveOnes(running: readonly RunningServer[]): Promise<RunningServer[]> {
  const alive = await Promise.all(running.map((server) => answersAsItself(server)));
  return running.filter((_, index) => alive[index]);
}

async function logIn(connection: JupyterConnection, password: string, signal: AbortSignal): Promise<void> {
  const body = new URLSearchParams({ password });
  const answer = await connection.request("POST", "login", { body, expect: [302, 401], signal });
  await answer.body?.cancel();
  if (answer.status === 302) return;
  throw new Refusal("server_refused", `${connection.url} refused the password. Enter it again.`, answer.status);
}

/** Proxies that pass requests but not WebSockets are common, and would otherwise show only at the first run. */
async function checkSockets(connection: JupyterConnection): Promise<void> {
  const { socket, opened } = openSocket(connection, "api/events/subscribe");
  try {
    // Older servers lack this socket, and a token may be allowed kernels but not events. Neither says anything.
    await unlessRefused([403, 404], opened);
  } catch (error) {
    throw new Failure(
      "server_error",
      `${connection.url} answers requests but not WebSockets, which kernels need. A proxy in front of it has to ` +
        `pass the Upgrade header on. The cause: ${(error as Error).message}`,
      {
        forPerson: {
          en: "A proxy in front of the server does not pass WebSockets on, which kernels need.",
          zh: "服务器前的代理未转发 WebSocket，而内核需要它。",
        },
      },
    );
  } finally {
    socket.terminate();
  }
}

async function open(base: string | URL, { password, ...credentials }: Login & Credentials): Promise<JupyterConnection> {
  const connection = new JupyterConnection(base, credentials);
  const signal = AbortSignal.timeout(CONNECT_MS);
  if (password !== undefined) await logIn(connection, password, signal);
  const top = await connection.json<{ type?: string }>("GET", "api/contents", { query: { content: "0" }, signal });
  if (top?.type !== "directory") throw connection.refusal(404);
  await checkSockets(connection);
  return connection;
}

/** A server with no authentication takes any token. */
export async function admitsAnyone({ url }: JupyterConnection): Promise<boolean> {
  const answer = new JupyterConnection(url).json("GET", "api/contents", { query: { content: "0" } });
  return await answer.then(() => true, (error) => error instanceof Refusal ? false : Promise.reject(error));
}

/** A running server's own token is used only where the caller has no credentials. */
export async function handshake(
  readings: readonly Reading[],
  credentials: Login,
  running: readonly RunningServer[],
): Promise<{ connection: JupyterConnection; path: string }> {
  const hasOwn = (credentials.token ?? credentials.password) !== undefined;
  let first: Refusal | undefined;
  for (const { base, path } of readings) {
    const match = matchRunning(base, running);
    try {
      if (match && !hasOwn && await answersAsItself(match)) {
        return { connection: await open(match.url, match), path };
      }
      return { connection: await open(base, credentials), path };
    } catch (error) {
      if (!(error instanceof Refusal) || error.code === "server_refused") throw error;
      first ??= error;
    }
  }
  if (first!.code !== "not_found") throw first;
  throw new Failure(
    "not_found",
    `${readings[0].base.origin} answers, but has no Jupyter Server at the path ${readings[0].base.pathname}. ` +
      "Copy the whole URL from the browser or the server's log; on a hub it has /user/NAME/ in it.",
  );
}
