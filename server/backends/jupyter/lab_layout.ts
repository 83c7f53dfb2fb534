/** JupyterLab keeps its open tabs on the server, to restore them. That is the only sign of a tab that has no kernel. */
import { within } from "../../common/delay.ts";
import { type JupyterConnection, Refusal } from "../../kernels/remote/server/connection.ts";
import { SLOW_MS } from "../../kernels/remote/server/silence.ts";

/** JupyterLab itself takes about as long to store a change. */
const FRESH_MS = 1_000;
const NOTEBOOK_KEY = "notebook:";

interface Workspaces {
  readonly workspaces: { readonly values: readonly { readonly data: object }[] };
}

export class LabLayout {
  readonly #connection: JupyterConnection;
  #last?: { paths: Promise<string[]>; until: number };

  constructor(connection: JupyterConnection) {
    this.#connection = connection;
  }

  /** Like a session, a path stays when its browser is closed. Never fails. */
  async notebookPaths(): Promise<string[]> {
    if (!this.#last || performance.now() > this.#last.until) {
      this.#last = { paths: this.#read(), until: performance.now() + FRESH_MS };
    }
    return await within(SLOW_MS, this.#last.paths) ?? [];
  }

  async #read(): Promise<string[]> {
    try {
      const { workspaces } = await this.#connection.json<Workspaces>("GET", "lab/api/workspaces");
      const keys = workspaces.values.flatMap(({ data }) => Object.keys(data));
      return keys.filter((key) => key.startsWith(NOTEBOOK_KEY)).map((key) => key.slice(NOTEBOOK_KEY.length));
    } catch (error) {
      // A server without JupyterLab would log a warning each time.
      if (error instanceof Refusal && error.status === 404) this.#last!.until = Infinity;
      return [];
    }
  }
}
