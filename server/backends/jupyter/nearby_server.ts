import { join } from "node:path";
import { within } from "../../common/delay.ts";
import { canonicalPath } from "../../files/canonical.ts";
import { attempt } from "../../files/lenient.ts";
import { JupyterConnection } from "../../kernels/remote/server/connection.ts";
import { isRunning, type RunningServer } from "../../kernels/remote/server/running_servers.ts";
import { SLOW_MS } from "../../kernels/remote/server/silence.ts";
import { answersAsItself } from "./handshake.ts";
import { LabLayout } from "./lab_layout.ts";
import { Rooms } from "./room/rooms.ts";
import { ServerEvents } from "./server_events.ts";
import { listSessions, type Session } from "./sessions.ts";

const known = new Map<string, NearbyServer>();

/** A server on this machine, which is asked about local files at every call. */
export class NearbyServer {
  readonly running: RunningServer;
  readonly connection: JupyterConnection;
  readonly events: ServerEvents;
  readonly rooms: Rooms;
  readonly #layout: LabLayout;
  #isTrusted = false;

  static of(running: RunningServer): NearbyServer {
    const key = JSON.stringify(running);
    if (!known.has(key)) known.set(key, new NearbyServer(running));
    return known.get(key)!;
  }

  private constructor(running: RunningServer) {
    this.running = running;
    this.connection = new JupyterConnection(running.url, running);
    this.events = new ServerEvents(this.connection);
    this.rooms = new Rooms(this.connection, this.events);
    this.#layout = new LabLayout(this.connection);
  }

  /** The local key of a path on the server. */
  keyOf(path: string): string | undefined {
    return attempt(() => canonicalPath(join(this.running.root, path)));
  }

  /** The server's path for a local file that it has a session for, false if it has none, undefined if it cannot say. */
  async sessionFor(key: string): Promise<string | false | undefined> {
    if (!isRunning(this.running)) return false;
    const sessions = await this.#ask();
    if (!sessions) return undefined;
    return sessions.find(({ type, path }) => type === "notebook" && this.keyOf(path) === key)?.path ?? false;
  }

  /** Whether JupyterLab has a tab for a local file that would not notice a change to it. A room would. */
  async hasBlindTabFor(key: string): Promise<boolean> {
    if (!this.#isTrusted || !isRunning(this.running) || this.connection.silence.isSilent) return false;
    const path = (await this.#layout.notebookPaths()).find((path) => this.keyOf(path) === key);
    return path !== undefined && await within(SLOW_MS, this.rooms.isOffered(path).catch(() => true)) === false;
  }

  /** A server that is suspended, or asking whether to shut down, must not hold up work on local files. */
  async #ask(): Promise<Session[] | undefined> {
    const { silence } = this.connection;
    if (await silence.lasts()) return undefined;
    const askedAt = performance.now();
    const sessions = await within(SLOW_MS, this.#sessions());
    if (!sessions) silence.suspect(askedAt);
    return sessions;
  }

  async #sessions(): Promise<Session[] | undefined> {
    if (!(this.#isTrusted ||= await answersAsItself(this.running))) return undefined;
    this.events.subscribe();
    const sessions = await listSessions(this.connection).catch(() => undefined);
    return Array.isArray(sessions) ? sessions : undefined;
  }
}
