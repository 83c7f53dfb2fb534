/** MCP 2026-07-28 over HTTP. */
import type { McpHttpHandler } from "@modelcontextprotocol/server";
import { delay } from "../../../common/delay.ts";
import type { Failure } from "../../../common/failure.ts";
import type { Client } from "../../../clients/client.ts";
import type { Grant } from "../../../clients/grant.ts";
import type { Sessions } from "../../../clients/sessions.ts";
import type { Workspace } from "../../../clients/workspace.ts";
import { toolSetsFor } from "../../../operations/mod.ts";
import { Handles } from "./handles.ts";
import { sdk } from "./sdk.ts";
import { type AsClient, createStatelessServer } from "./server.ts";
import { Tasks } from "./tasks.ts";

export class StatelessEndpoint {
  readonly #tasks: Tasks;
  readonly #handles: Handles;
  readonly #handler: McpHttpHandler;
  /** Fails each call that is under way. */
  readonly #calls = new Set<(error: Error) => void>();
  #toolSets: string;

  constructor(workspace: Workspace, idleMs: number, newClient: () => Client) {
    this.#handles = new Handles(workspace, idleMs, newClient);
    const { grant } = newClient();
    this.#tasks = new Tasks(grant);
    this.#toolSets = toolSetsFor(grant).join();
    const asClient: AsClient = (...request) =>
      new Promise((resolve, reject) => {
        this.#calls.add(reject);
        this.#handles.asClient(...request).then(resolve, reject).finally(() => {
          this.#calls.delete(reject);
          this.#announceLists(grant);
        });
      });
    const door = { grant, workspace, tasks: this.#tasks, asClient };
    this.#handler = sdk.createMcpHandler(() => createStatelessServer(door), { legacy: "reject" });
  }

  /** In this revision, a client cancels a call by closing its connection, which `signal` tells of. */
  handle({ url, method, headers }: Request, parsedBody: unknown, signal: AbortSignal): Promise<Response> {
    return this.#handler.fetch(new Request(url, { method, headers, signal }), { parsedBody });
  }

  get sessions(): Sessions {
    return this.#handles.sessions;
  }

  async close(failure: Failure): Promise<void> {
    this.sessions.close();
    for (const fail of this.#calls) fail(new Error(String(failure)));
    // The calls send that before their streams are closed.
    await delay();
    this.#tasks.close();
    await this.#handler.close();
  }

  /** Nobody knows who has listed the tools, so everyone who listens hears of a change. */
  #announceLists(grant: Grant): void {
    const toolSets = toolSetsFor(grant).join();
    if (toolSets === this.#toolSets) return;
    this.#toolSets = toolSets;
    this.#handler.notify.toolsChanged();
    this.#handler.notify.promptsChanged();
  }
}
