/** Gives a local notebook the kernel and room of a Jupyter Server, for as long as that server has it open. */
import { serverKernels } from "../../kernels/remote/mod.ts";
import { isRunning, type RunningServer } from "../../kernels/remote/server/running_servers.ts";
import { Turns } from "../../common/turns.ts";
import type { Client } from "../../clients/client.ts";
import { DiskStore } from "../disk/disk_store.ts";
import type { LiveNotebook } from "../../live/live_notebook.ts";
import { type FollowRename, keyAfterRename } from "../renames.ts";
import { NearbyServer } from "./nearby_server.ts";
import { RoomOrFile } from "./room/room_or_file.ts";
import { moveSessions } from "./sessions.ts";

/** Until then, a silent server may just be saving a large notebook. */
const GIVE_UP_MS = 15_000;

export class LocalSharing {
  /** No server has a session for the notebook, and yet it seemed to be open in JupyterLab at the last call. */
  hasTabWithoutKernel = false;
  readonly #notebook: LiveNotebook;
  #joined?: { server: NearbyServer; path: string; detach(): Promise<void>; ownKernel?: number; told: WeakSet<Client> };
  readonly #turns = new Turns();
  readonly #followRename: FollowRename;
  readonly #heard = new WeakSet<NearbyServer>();

  constructor(notebook: LiveNotebook, followRename: FollowRename) {
    this.#notebook = notebook;
    this.#followRename = followRename;
  }

  /** Calls take turns, so that they go on in the order they came. */
  follow(servers: readonly RunningServer[], client: Client): Promise<void> {
    return this.#turns.take(async () => {
      const { path: key, slot } = this.#notebook;
      const server = this.#joined?.server;
      if (server && !await this.#staysWith(server, client)) {
        await this.#leave({ save: false });
        if (slot.kernel?.sharedWith && !isRunning(server.running)) await this.#giveUpKernel();
      }
      let tabs: boolean[] = [];
      // An editor that has the notebook runs its cells itself.
      if (!this.#joined && !this.#notebook.isAttached) {
        const candidates = servers.map(NearbyServer.of);
        for (const candidate of candidates) this.#listenTo(candidate);
        const paths = await Promise.all(candidates.map((server) => server.sessionFor(key)));
        const at = paths.findIndex(Boolean);
        if (at >= 0) this.#join(candidates[at], paths[at] as string, key);
        else {
          const answering = candidates.filter((_, at) => paths[at] === false);
          tabs = await Promise.all(answering.map((server) => server.hasBlindTabFor(key)));
        }
      }
      this.hasTabWithoutKernel = tabs.includes(true);
      await this.#settleKernels(client);
    });
  }

  async #staysWith(server: NearbyServer, client: Client): Promise<boolean> {
    const session = await server.sessionFor(this.#notebook.path);
    if (session !== undefined) return session !== false;
    if (!this.#notebook.backend.store.isShared) return server.connection.silence.milliseconds < GIVE_UP_MS;
    client.notices.push(
      `${server.connection.url} has ${client.show(this.#notebook.path)} open and has been slow to answer, so the ` +
        "person's latest typing may be missing here.",
    );
    return true;
  }

  /** Its file browser can rename a notebook that it has no session for, too. */
  #listenTo(server: NearbyServer): void {
    if (this.#heard.has(server)) return;
    this.#heard.add(server);
    server.events.listen((event) => {
      if (event.kind === "renamed") this.#turns.take(() => this.#renamed(server, event.path, event.to)).catch(() => {});
    });
  }

  async #renamed(server: NearbyServer, from: string, to: string): Promise<void> {
    const notebook = this.#notebook;
    const [fromKey, toKey] = [server.keyOf(from), server.keyOf(to)];
    const key = fromKey && toKey && keyAfterRename(notebook, fromKey, toKey);
    // An editor that has the notebook keeps it under the name that it knows.
    if (!key || (notebook.isAttached && !this.#joined)) return;
    // A tab moves its session too, but perhaps not before the question below.
    await moveSessions(server.connection, from, to).catch(() => {});
    const path = await server.sessionFor(key);
    const { told } = this.#joined ?? {};
    await this.#leave({ save: false });
    // With no turn between the two, or a save would go to the file behind the room's back.
    const followed = this.#followRename(notebook, key);
    if (path) this.#join(server, path, key, told);
    await followed;
  }

  #join(server: NearbyServer, path: string, key: string, told = new WeakSet<Client>()): void {
    const notebook = this.#notebook;
    const { slot } = notebook;
    const store = new RoomOrFile(server.rooms, path, new DiskStore(key), { silence: server.connection.silence });
    store.showRunning(notebook.queue.runningStep?.cellId);
    const detach = notebook.attach({
      store,
      kernels: serverKernels(server.connection, path),
      isOpenInTab: () => true,
      leave: () => this.#turns.take(() => this.#leave({ save: true })),
    });
    const ownKernel = slot.isOccupied && !slot.kernel?.sharedWith ? slot.generation + (slot.kernel ? 0 : 1) : undefined;
    this.#joined = { server, path, detach, ownKernel, told };
  }

  /** A kernel of our own gives way if it holds nothing. Otherwise it stays, and each client is told once. */
  async #settleKernels(client: Client): Promise<void> {
    const joined = this.#joined;
    const { slot, queue, sync } = this.#notebook;
    if (joined?.ownKernel === undefined) return;
    // Attaching takes effect after the reads and changes that were asked for before it.
    await sync.settled();
    if (!slot.isOccupied || slot.kernel?.sharedWith || slot.generation > joined.ownKernel) {
      joined.ownKernel = undefined;
    } else if (slot.isUnused && queue.active.length === 0) {
      joined.ownKernel = undefined;
      await slot.stop("gave way to JupyterLab's");
    } else if (!joined.told.has(client)) {
      joined.told.add(client);
      client.notices.push(
        `JupyterLab now has ${client.show(this.#notebook.path)} open, with a kernel of its own. Yours holds ` +
          "variables, so it is kept, and the two do not share them. To use JupyterLab's, call restart_kernel with " +
          "stop: true; the next run joins it.",
      );
    }
  }

  /** The kernel itself would go on trying to reach its server for a while. */
  async #giveUpKernel(): Promise<void> {
    await this.#notebook.stopKernel("ended with its Jupyter Server", { isGone: true });
  }

  async #leave(options: { save: boolean }): Promise<void> {
    const joined = this.#joined;
    this.#joined = undefined;
    await joined?.detach();
    await joined?.server.rooms.leave(joined.path, options);
  }
}
