import { delay } from "../../common/delay.ts";
import { Failure } from "../../common/failure.ts";
import { VERSION } from "../../common/version.ts";
import { type Client, PERSON } from "../../clients/client.ts";
import type { Workspace } from "../../clients/workspace.ts";
import { PROTOCOL } from "../../common/vscode/protocol.ts";
import { Window, type WindowActions } from "./window.ts";

const WINDOW_PATIENCE_MS = 10_000;

/** Where the window that started a service connects to it. The service's clients then reach what that window does. */
export class EditorDoor {
  /**
   * A call that came before the window, as one may after a host has died, would write a file behind its editor. So
   * calls wait for this.
   */
  readonly opened: Promise<unknown>;
  readonly #workspace: Workspace;
  readonly #actions: WindowActions;
  readonly #first = Promise.withResolvers<void>();
  #window?: Window;

  constructor(workspace: Workspace, actions: WindowActions) {
    this.#actions = actions;
    this.#workspace = workspace;
    this.opened = Promise.race([this.#first.promise, delay(WINDOW_PATIENCE_MS)]);
  }

  widen(client: Client): Client {
    const { otherSources } = client;
    client.otherSources = () => [...otherSources(), ...this.#window?.sources ?? []];
    return client;
  }

  /** `client` has been through `widen`. */
  accept(request: Request, client: Client): Response {
    const isSocket = request.headers.get("upgrade")?.toLowerCase() === "websocket";
    if (!isSocket || new URL(request.url).searchParams.get("protocol") !== String(PROTOCOL)) {
      throw new Failure("invalid_arguments", `This is for the VS Code extension of notebench ${VERSION}. Use that.`);
    }
    // A window that is slow to answer a ping still has its documents, and on loopback a dead one closes the socket.
    const { socket, response } = Deno.upgradeWebSocket(request, { idleTimeout: 0 });
    client.name = PERSON;
    this.close();
    this.#window = new Window(socket, this.#workspace, client, this.#actions);
    this.#window.ready.then(this.#first.resolve);
    return response;
  }

  async close(): Promise<void> {
    await this.#window?.close();
  }
}
