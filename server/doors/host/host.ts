import { isAbsolute } from "node:path";
import { LocalSource } from "../../backends/disk/local_source.ts";
import { delay, within } from "../../common/delay.ts";
import { clearUpAfterKills } from "../../files/atomic.ts";
import { attempt } from "../../files/lenient.ts";
import { restoreSidecars } from "../../kernels/sidecar/unpack.ts";
import { serveMcp } from "../mcp/session.ts";
import { describeKernel, type KernelFacts, kernelFacts } from "../../operations/kernel_status.ts";
import { VERSION } from "../../common/version.ts";
import { type Client, HOST_LOSS_NOTICE } from "../../clients/client.ts";
import { sweepHistory } from "../../history/retention.ts";
import { sweepStates } from "../../history/saved_states.ts";
import { Workspace } from "../../clients/workspace.ts";
import { Channel, type Hello } from "./channel.ts";
import { BUILD_ID } from "./build_id.ts";
import { otherHosts } from "./connect.ts";
import { apartNotice, notebooksHeldIn } from "./other_hosts.ts";
import type { Registration } from "./registration.ts";
import { Services } from "./services.ts";
import { keepMemoryTrim } from "./trim_memory.ts";

const DEFAULT_IDLE_SECONDS = 600;
/** How long a host waits for the client that started it, and a connection for its proof. */
const ARRIVAL_MS = 10_000;
/** Longer than a save waits for a lock. A server or an editor that has not answered by then must not keep the host. */
const CLOSING_MS = 30_000;
const CHORE_INTERVAL_MS = 5_000;
const SWEEP_INTERVAL_MS = 3_600_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface HostStatus {
  readonly pid: number;
  readonly version: string;
  /** Hosts of the first release have none. */
  readonly build?: string;
  readonly startedAt: string;
  readonly clients: { name: string; pid?: number; root: string; readOnly: boolean }[];
  readonly services: { url: string; root: string; readOnly: boolean }[];
  readonly kernels: (KernelFacts & { notebook: string; summary: string; isUnused?: boolean })[];
}

/** The one process that owns a user's open notebooks and kernels. */
export class Host {
  readonly #registration: Registration;
  readonly #workspace = new Workspace((path, umask) => new LocalSource(path, umask), () => this.#reconsider());
  readonly #services = new Services(this.#workspace);
  readonly #ending = Promise.withResolvers<void>();
  readonly #idleMs = Number(Deno.env.get("NOTEBENCH_IDLE_SECONDS") || DEFAULT_IDLE_SECONDS) * 1000;
  /** The other hosts that each client has been told of, by process. */
  readonly #told = new WeakMap<Client, Set<number>>();
  #otherHosts: HostStatus[] = [];
  #connections = 0;
  #isEnding = false;
  #awaitsFirstClient = true;
  #idleTimer?: ReturnType<typeof setTimeout>;

  constructor(registration: Registration) {
    this.#registration = registration;
  }

  /** Resolves once the host has been stopped or left idle, with its kernels ended and their outputs saved. */
  async serve(listener: Deno.TcpListener): Promise<void> {
    const cleared = clearUpAfterKills();
    this.#accept(listener);
    const signals: Deno.Signal[] = Deno.build.os === "windows"
      ? ["SIGINT", "SIGBREAK"]
      : ["SIGINT", "SIGTERM", "SIGHUP"];
    for (const signal of signals) Deno.addSignalListener(signal, () => this.#end());
    setInterval(() => this.#chores(), CHORE_INTERVAL_MS);
    keepMemoryTrim();
    // The last host may not have let go of its files at first, and a command can be killed at any time.
    const sweep = (): Promise<unknown> => Promise.all([sweepHistory(), sweepStates(), clearUpAfterKills()]);
    setTimeout(sweep, CHORE_INTERVAL_MS);
    setInterval(sweep, SWEEP_INTERVAL_MS);
    setTimeout(() => {
      this.#awaitsFirstClient = false;
      this.#reconsider();
    }, ARRIVAL_MS);

    await this.#ending.promise;
    listener.close();
    this.#registration.withdraw();
    await within(CLOSING_MS, Promise.all([this.#workspace.close(), cleared]));
  }

  #end(): void {
    this.#isEnding = true;
    this.#ending.resolve();
  }

  async #accept(listener: Deno.TcpListener): Promise<void> {
    while (!this.#isEnding) {
      const connection = await listener.accept().catch(() => undefined);
      if (connection) this.#admit(new Channel(connection));
      // Descriptors may have run out, and will come free again.
      else await delay(100);
    }
  }

  async #admit(channel: Channel): Promise<void> {
    await this.#registration.restore();
    const { clientSecret, hostSecret } = this.#registration.address;
    if (!await channel.expectSecret(clientSecret, ARRIVAL_MS) || this.#isEnding) return channel.close();
    // Counted before the answer goes out, so that a client which has been answered is never dropped as idle.
    this.#connections++;
    try {
      channel.writer.write(hostSecret);
      const hello = await channel.receive<Hello>();
      if (hello?.role === "mcp" || hello?.role === "serve") await this.#lookForOtherHosts();
      if (hello?.role === "mcp") await this.#serveAgent(channel, hello);
      else if (hello?.role === "serve") await this.#services.serve(channel, hello);
      else if (hello?.role === "alias") await this.#registration.addName(hello.name);
      else if (hello?.role === "give way") await channel.send({ isAsleep: await this.#giveWay() });
      else if (hello) await channel.send(await this.#status());
      if (hello?.role === "stop") {
        this.#services.announceStop();
        this.#end();
        // The connection stays open until this process is gone, which is how `notebench stop` knows.
        await channel.lines.next();
      }
    } finally {
      channel.close();
      this.#connections--;
      this.#reconsider();
    }
  }

  async #serveAgent(channel: Channel, { grant, pid, afterHostLoss }: Hello & { role: "mcp" }): Promise<void> {
    const client = this.#workspace.newClient(grant, "agent", (path) => this.#services.link(grant, path));
    client.pid = pid;
    if (afterHostLoss) client.notices.push(HOST_LOSS_NOTICE);
    this.#workspace.join(client);
    try {
      await serveMcp(channel, client, this.#workspace);
    } finally {
      this.#workspace.leave(client);
    }
  }

  /** Ends an idle host: at once if it holds no kernel, and otherwise after a time in which a client may come back. */
  #reconsider(): void {
    this.#tellOfOtherHosts();
    const hasClients = this.#workspace.clients.size > 0;
    if (hasClients) this.#awaitsFirstClient = false;
    const notebooks = hasClients ? [] : this.#workspace.notebooks;
    // A cell that waits for input from nobody would otherwise keep the host for ever.
    const isRunning = notebooks.some(({ queue, isVerifying }) =>
      isVerifying || (queue.active.length > 0 && !queue.prompt)
    );
    if (hasClients || isRunning || this.#awaitsFirstClient) {
      clearTimeout(this.#idleTimer);
      this.#idleTimer = undefined;
    } else if (notebooks.some(({ slot, verification }) => slot.isOccupied || verification?.wasReported === false)) {
      const idleMs = this.#idleMs >= 0 ? Math.min(this.#idleMs, LONGEST_TIMER_MS) : DEFAULT_IDLE_SECONDS * 1000;
      this.#idleTimer ??= setTimeout(() => this.#retire(), idleMs);
    } else if (this.#connections === 0) this.#end();
  }

  async #retire(): Promise<void> {
    const timer = this.#idleTimer;
    await this.#workspace.sleepAll("was put to sleep after it had been left idle", { isForced: true });
    if (this.#idleTimer === timer) this.#end();
  }

  #giveWay(): Promise<boolean> {
    return this.#workspace.sleepAll("was put to sleep for an upgrade of notebench", { isForced: false });
  }

  #chores(): void {
    this.#workspace.trim();
    this.#registration.restore();
    attempt(restoreSidecars);
    this.#lookForOtherHosts();
  }

  async #lookForOtherHosts(): Promise<void> {
    this.#otherHosts = (await otherHosts().catch(() => [])).map(([, status]) => status);
    this.#tellOfOtherHosts();
  }

  #tellOfOtherHosts(): void {
    for (const host of this.#otherHosts) {
      for (const client of this.#workspace.clients) {
        const told = this.#told.get(client) ?? new Set();
        const notebooks = told.has(host.pid) ? [] : notebooksHeldIn(client.root.path, host);
        if (notebooks.length === 0) continue;
        this.#told.set(client, told.add(host.pid));
        const notice = apartNotice(host, notebooks);
        if (!this.#services.log(client, notice)) client.notices.push(notice);
      }
    }
  }

  async #status(): Promise<HostStatus> {
    const kernels = this.#workspace.notebooks.filter(({ slot }) => slot.isOccupied).map(async (notebook) => {
      const facts = await kernelFacts(notebook);
      return {
        notebook: isAbsolute(notebook.path) ? notebook.path : notebook.source.show(notebook.path),
        ...facts,
        summary: describeKernel(facts),
        isUnused: notebook.slot.isUnused && notebook.queue.active.length === 0,
      };
    });
    return {
      pid: Deno.pid,
      version: VERSION,
      build: BUILD_ID,
      startedAt: new Date(performance.timeOrigin).toISOString(),
      clients: [...this.#workspace.clients].map(({ name, pid, root, grant }) => ({
        name,
        pid,
        root: root.path,
        readOnly: grant.readOnly,
      })),
      services: this.#services.urls,
      kernels: await Promise.all(kernels),
    };
  }
}
