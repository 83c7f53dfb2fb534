import { join } from "node:path";
import { within } from "../delay.ts";
import { Failure } from "../failure.ts";
import { canonicalPath } from "../files/canonical.ts";
import { attempt } from "../files/lenient.ts";
import { JupyterConnection, TIMEOUT_MS } from "../jupyter_client/connection.ts";
import { serverKernels } from "../jupyter_client/kernel/mod.ts";
import { isRunning, type RunningServer } from "../jupyter_client/running_servers.ts";
import type { KernelProvider } from "../kernels/provider.ts";
import { answersAsItself } from "./handshake.ts";
import type { Silence } from "./room/room_or_file.ts";
import { Rooms } from "./room/rooms.ts";

/** A server that is suspended, or asking whether to shut down, must not hold up work on local files. */
const PATIENCE_MS = 3_000;
/** For one that has long been silent, and may just have been resumed. */
const GLANCE_MS = 500;
/** How long after it was first asked what cannot be done without it still waits for it. */
const LONG_PATIENCE_MS = 10_000;

interface Session {
  readonly path: string;
  readonly type: string;
}

const known = new Map<string, NearbyServer>();

/** A server on this machine, which is asked about local files at every call. */
export class NearbyServer implements Silence {
  readonly running: RunningServer;
  readonly connection: JupyterConnection;
  readonly rooms: Rooms;
  #isTrusted = false;
  /** When it was asked the first question that it has left open for too long. */
  #silentSince?: number;
  /** A question that waits while it is silent, and so hears the moment it is back. */
  #waiting?: Promise<unknown>;

  static of(running: RunningServer): NearbyServer {
    const key = JSON.stringify(running);
    if (!known.has(key)) known.set(key, new NearbyServer(running));
    return known.get(key)!;
  }

  private constructor(running: RunningServer) {
    this.running = running;
    this.connection = new JupyterConnection(running.url, running);
    this.rooms = new Rooms(this.connection);
  }

  get isSilent(): boolean {
    return this.#silentSince !== undefined;
  }

  get silentMs(): number {
    return this.#silentSince === undefined ? 0 : performance.now() - this.#silentSince;
  }

  /** The server's path for a local file that it has a session for, false if it has none, undefined if it cannot say. */
  async sessionFor(key: string): Promise<string | false | undefined> {
    if (!isRunning(this.running)) return false;
    const sessions = await this.#ask();
    if (!sessions) return undefined;
    const isIt = (path: string): boolean => attempt(() => canonicalPath(join(this.running.root, path))) === key;
    return sessions.find(({ type, path }) => type === "notebook" && isIt(path))?.path ?? false;
  }

  /** The kernels of the notebook at a path on it, which fail soon while it is silent. */
  kernelsFor(path: string): KernelProvider {
    const kernels = serverKernels(this.connection, path);
    const answered = (): Promise<void> => this.#ask().then(() => this.requireAnswer());
    return {
      list: (...args) => answered().then(() => kernels.list(...args)),
      choose: (...args) => answered().then(() => kernels.choose(...args)),
      launch: (...args) => answered().then(() => kernels.launch(...args)),
      canWarm: async (request) => !this.isSilent && await kernels.canWarm(request),
    };
  }

  async requireAnswer(): Promise<void> {
    if (this.isSilent) await within(Math.max(GLANCE_MS, LONG_PATIENCE_MS - this.silentMs), this.#awaitReturn());
    if (!this.isSilent) return;
    throw new Failure(
      "server_unreachable",
      `JupyterLab has this notebook open, and its server ${this.connection.url} (process ${this.running.pid}) does ` +
        "not answer. Nothing was done, lest the person's unsaved work be lost. Ask them to resume or end the server.",
    );
  }

  async #ask(): Promise<Session[] | undefined> {
    if (this.isSilent && !this.#waiting) await within(GLANCE_MS, this.#awaitReturn());
    if (this.isSilent) return undefined;
    const askedAt = performance.now();
    const sessions = await within(PATIENCE_MS, this.#sessions());
    if (sessions) return sessions;
    this.#silentSince ??= askedAt;
    this.#awaitReturn();
  }

  #awaitReturn(): Promise<unknown> {
    return this.#waiting ??= this.#sessions().finally(() => this.#waiting = undefined);
  }

  async #sessions(): Promise<Session[] | undefined> {
    if (!(this.#isTrusted ||= await answersAsItself(this.running, TIMEOUT_MS))) return undefined;
    const sessions = await this.connection.json<Session[]>("GET", "api/sessions").catch(() => undefined);
    if (!Array.isArray(sessions)) return undefined;
    this.#silentSince = undefined;
    return sessions;
  }
}
