import { movePins } from "../../board/follow_move.ts";
import { asFailure } from "../../common/failure.ts";
import type { Client } from "../../clients/client.ts";
import type { Grant } from "../../clients/grant.ts";
import type { EditorDoor } from "../../backends/vscode/door.ts";
import type { Service } from "../http/service.ts";
import { DEFAULT_SESSION_IDLE_MS, type ServiceSettings } from "../http/settings.ts";
import type { Workspace } from "../../clients/workspace.ts";
import type { Channel, Hello, ServeMessage } from "./channel.ts";

/** The host's HTTP services. Their code is loaded with the first, so that a stdio client does not wait for it. */
export class Services {
  readonly #workspace: Workspace;
  /** Each with the `notebench serve` that it lasts as long as. One started for a link lasts as long as the host. */
  readonly #running = new Map<Service, Channel | undefined>();
  /** Editors' services whose window has gone, each with the end of its wait for the agents that still use it. */
  readonly #windowless = new Map<Service, Promise<void>>();
  /** The log of each `notebench serve`. */
  readonly #logs = new WeakMap<Client, (line: string) => void>();

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  get urls(): { url: string; root: string; readOnly: boolean }[] {
    return [...this.#running.keys()].map(({ url, settings: { grant: { root, readOnly } } }) => ({
      url,
      root,
      readOnly,
    }));
  }

  /** Listens until the command at the other end asks to stop, or is gone. */
  async serve(channel: Channel, { settings, pid, path }: Hello & { role: "serve" }): Promise<void> {
    const tell = (message: ServeMessage): Promise<void> => channel.send(message);
    const log = (line: string): void => channel.writer.offer(JSON.stringify({ log: line } satisfies ServeMessage));
    const client = this.#workspace.newClient(settings.grant, "notebench serve");
    client.pid = pid;
    this.#logs.set(client, log);
    this.#workspace.join(client);
    let service: Service | undefined;
    try {
      service = await this.#start(settings, log);
      this.#running.set(service, channel);
      tell({ listening: { url: service.url, port: service.port, link: service.link(path) } });
      await channel.lines.next();
      if (settings.editor) this.#outlastWindow(service);
      else await service.close();
      if (settings.embedded) await this.#workspace.releaseKernels(settings.grant);
      // In a container, the host is killed the moment the command ends.
      await Promise.all(this.#workspace.notebooks.map(({ saver }) => saver.flush()));
    } catch (error) {
      const { code, message } = asFailure(error);
      await tell({ failure: { code, message } });
    } finally {
      if (service && !settings.editor) this.#running.delete(service);
      this.#workspace.leave(client);
    }
  }

  async #start(settings: ServiceSettings, log: (line: string) => void): Promise<Service> {
    const { Service } = await import("../http/service.ts");
    if (!settings.editor) return new Service(settings, this.#workspace, "serve", log);
    const door = await this.#editorDoor();
    const kept = [...this.#windowless.keys()].find((service) => service.passTo(settings, log));
    if (kept) this.#windowless.delete(kept);
    return kept ?? new Service(settings, this.#workspace, "editor", log, door);
  }

  async #editorDoor(): Promise<EditorDoor> {
    const [{ EditorDoor }, { undoAgentsLast }] = await Promise.all([
      import("../../backends/vscode/door.ts"),
      import("../../operations/editor_undo.ts"),
    ]);
    return new EditorDoor(this.#workspace, {
      moved: movePins,
      undoAgent: (person, notebook) => undoAgentsLast(this.#workspace, person, notebook),
    });
  }

  /** An agent's call and session must not end with a window that is closed, or only reloaded. */
  async #outlastWindow(service: Service): Promise<void> {
    const deserted = service.outlastWindow();
    this.#running.set(service, undefined);
    this.#windowless.set(service, deserted);
    await deserted;
    if (this.#windowless.get(service) !== deserted) return;
    this.#windowless.delete(service);
    this.#running.delete(service);
    await service.close();
  }

  /** A single-use link to a panel with this grant's root and permission, on loopback unless one is served already. */
  async link(grant: Grant, path?: string): Promise<string> {
    const [{ Service }, { randomSecret }] = await Promise.all([
      import("../http/service.ts"),
      import("../http/credentials.ts"),
    ]);
    // An editor's service reaches further than its root.
    const fitting = [...this.#running.keys()].filter(({ settings: { embedded, editor, grant: own } }) =>
      !embedded && !editor && own.root === grant.root && own.readOnly === grant.readOnly &&
      !(own.readOnly && own.sharesFiles && !grant.sharesFiles)
    );
    let service = fitting.find((one) => this.#running.get(one)) ?? fitting.at(0);
    if (!service) {
      // Nobody asked for this port, so no stored token opens it.
      const token = randomSecret();
      const settings = { grant, token, hostname: "127.0.0.1", lease: "link", sessionIdleMs: DEFAULT_SESSION_IDLE_MS };
      this.#running.set(service = new Service(settings, this.#workspace, "link"), undefined);
    }
    return service.link(path);
  }

  /** Gives false if the client is not a `notebench serve`. */
  log(client: Client, line: string): boolean {
    this.#logs.get(client)?.(line);
    return this.#logs.has(client);
  }

  /** Tells each `notebench serve` that the host was told to stop, so that it does not start another. */
  announceStop(): void {
    for (const channel of this.#running.values()) channel?.send({ stopped: true } satisfies ServeMessage);
  }
}
