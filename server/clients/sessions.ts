import { Listeners } from "../common/listeners.ts";
import type { Client } from "./client.ts";
import type { Workspace } from "./workspace.ts";

const MAX_SESSIONS = 1_000;

interface Session {
  readonly client: Client;
  uses: number;
  timer?: ReturnType<typeof setTimeout>;
}

/** HTTP has no connection to stand for a client, so each is known by an id until it has been idle too long. */
export class Sessions {
  /** Least recently used first. */
  readonly #sessions = new Map<string, Session>();
  readonly #workspace: Workspace;
  readonly #idleMs: number;
  readonly #onEmpty = new Listeners();

  constructor(workspace: Workspace, idleMs: number) {
    this.#workspace = workspace;
    this.#idleMs = idleMs;
  }

  get size(): number {
    return this.#sessions.size;
  }

  get(id: string): Client | undefined {
    return this.#sessions.get(id)?.client;
  }

  add(id: string, client: Client): Client {
    this.#sessions.set(id, { client, uses: 0 });
    this.#workspace.join(client);
    this.use(id)();
    if (this.#sessions.size > MAX_SESSIONS) this.end([...this.#sessions].find(([, { uses }]) => uses === 0)![0]);
    return client;
  }

  /** Keeps a session from expiring until the returned function is called, and for `idleMs` after. */
  use(id: string): (idleMs?: number) => void {
    const session = this.#sessions.get(id)!;
    this.#sessions.delete(id);
    this.#sessions.set(id, session);
    session.uses++;
    clearTimeout(session.timer);
    return (idleMs = this.#idleMs) => {
      if (--session.uses > 0 || this.#sessions.get(id) !== session) return;
      session.timer = setTimeout(() => this.end(id), idleMs);
    };
  }

  end(id: string): void {
    const session = this.#sessions.get(id);
    if (!session) return;
    clearTimeout(session.timer);
    this.#sessions.delete(id);
    this.#workspace.leave(session.client);
    if (this.#sessions.size === 0) this.#onEmpty.tell();
  }

  endIfIdle(id: string): void {
    if (this.#sessions.get(id)?.uses === 0) this.end(id);
  }

  /** Resolves as soon as there is no session. */
  async emptied(): Promise<void> {
    if (this.#sessions.size === 0) return;
    const { promise, resolve } = Promise.withResolvers<void>();
    await promise.finally(this.#onEmpty.add(resolve));
  }

  close(): void {
    for (const id of this.#sessions.keys()) this.end(id);
  }
}
