import { PLUGIN_FOLDER } from "./command.ts";
import { Server } from "./server.ts";
import type { Settings } from "./settings.ts";

/** The servers of all roots, each started when it is first needed, and again if it has ended. */
export class Servers {
  readonly #settings: Settings;
  /** Oldest first. One with an earlier Python setting stays, since stopping it would end its kernels. */
  readonly #running = new Set<Server>();
  #isClosed = false;

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  for(root: string, { readOnly = false } = {}): Promise<Server> {
    return this.#obtain(root, readOnly, this.#settings.python);
  }

  /** For what is the same in every root, and is wanted before there is one: tools, skills and the panel's files. */
  common(): Promise<Server> {
    return this.#obtain(PLUGIN_FOLDER, false);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    for (const server of [...this.#running]) await server.stop();
  }

  async #obtain(root: string, readOnly: boolean, python?: string): Promise<Server> {
    if (this.#isClosed) throw new Error("The notebench plugin has been unloaded.");
    let server = [...this.#running].find(({ launch }) =>
      launch.root === root && launch.readOnly === readOnly && launch.python === python
    );
    if (!server) {
      const started = server = new Server({ root, readOnly, python, binary: this.#settings.binary });
      this.#running.add(started);
      started.ended.then(() => this.#running.delete(started));
    }
    await server.ready;
    return server;
  }
}
