/**
 * Shuts down a process's kernels on servers if it is killed. A server keeps a kernel for ever by default, so a second
 * process holds their credentials, in memory, and waits for its standard input to end.
 */
import { delay } from "../../common/delay.ts";
import { LineReader, LineWriter } from "../../system/lines.ts";
import { spawnSelf } from "../../system/self.ts";
import { type Credentials, JupyterConnection } from "./server/connection.ts";
import { KernelApi } from "./kernel_api.ts";

export interface Claim {
  readonly api: KernelApi;
  /** True for a session's kernel. On any other, a further socket is a dropped one of ours that the server still counts. */
  readonly isOpenToGuests: boolean;
}

interface Orphan {
  readonly url: string;
  readonly credentials: Credentials;
  readonly id: string;
  readonly isOpenToGuests: boolean;
}

/** How long a server may go on counting the socket of a process that has ended. */
const SOCKET_LINGER_MS = 10_000;
const LOOK_INTERVAL_MS = 200;

let reaper: { input: WritableStreamDefaultWriter<Uint8Array>; lines: LineWriter } | undefined;

function startReaper(): typeof reaper {
  const child = spawnSelf("reaper", { stdin: "piped", stdout: "null" });
  child.unref();
  const input = child.stdin.getWriter();
  return { input, lines: new LineWriter({ write: (bytes) => input.write(bytes).then(() => bytes.length) }) };
}

/** Names all the kernels that should end with this process. There is a reaper only while there are any. */
export function reapAtDeath(claims: readonly Claim[]): void {
  const orphans = claims.map(({ api: { connection: { url, credentials }, id }, isOpenToGuests }): Orphan => (
    { url, credentials, id, isOpenToGuests }
  ));
  try {
    if (orphans.length > 0) reaper ??= startReaper();
  } catch {
    // The kernels work without one, and the next change tries again.
  }
  const { input, lines } = reaper ?? {};
  const written = lines?.write(JSON.stringify(orphans));
  if (orphans.length > 0) return;
  reaper = undefined;
  written?.then(() => input!.close()).catch(() => {});
}

async function reap({ url, credentials, id, isOpenToGuests }: Orphan): Promise<void> {
  const api = new KernelApi(new JupyterConnection(url, credentials), id);
  const deadline = performance.now() + SOCKET_LINGER_MS;
  // A socket that stays is that of someone who joined at the last moment.
  while (isOpenToGuests && (await api.model())?.connections) {
    if (performance.now() > deadline) return;
    await delay(LOOK_INTERVAL_MS);
  }
  await api.remove();
}

/** `notebench reaper`. */
export async function runReaper(): Promise<void> {
  const lines = new LineReader(Deno.stdin, Infinity);
  let orphans: Orphan[] = [];
  for (let line; (line = await lines.next());) orphans = JSON.parse(line);
  await Promise.allSettled(orphans.map(reap));
}
