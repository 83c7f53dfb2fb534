/** One kernel's resources in a server's REST API. */
import { delay } from "../../common/delay.ts";
import { type JupyterConnection, unlessRefused } from "./server/connection.ts";

export interface KernelModel {
  readonly id: string;
  /** Its kernelspec's. */
  readonly name: string;
  readonly execution_state?: string;
  /** How many WebSockets are open to it. */
  readonly connections?: number;
}

const REMOVAL_ATTEMPTS = 10;
const REMOVAL_PAUSE_MS = 100;

export class KernelApi {
  readonly connection: JupyterConnection;
  readonly id: string;
  readonly path: string;

  constructor(connection: JupyterConnection, id: string) {
    this.connection = connection;
    this.id = id;
    this.path = `api/kernels/${encodeURIComponent(id)}`;
  }

  /** Undefined once the server no longer has it. Looking does not keep an idle hub server from being culled. */
  async model(): Promise<KernelModel | undefined> {
    const options = { query: { no_track_activity: "1" } };
    return await unlessRefused([404], this.connection.json<KernelModel>("GET", this.path, options));
  }

  /** Its session, if it has one, goes with it. */
  async remove(): Promise<void> {
    // A server answers 500 while it is restarting a kernel, as it does by itself with one that has died.
    for (let attempt = 1;; attempt++) {
      const expect = attempt < REMOVAL_ATTEMPTS ? [404, 500] : [404];
      const { status, body } = await this.connection.request("DELETE", this.path, { expect });
      await body?.cancel();
      if (status !== 500) return;
      await delay(attempt * REMOVAL_PAUSE_MS);
    }
  }

  async act(action: "interrupt" | "restart"): Promise<void> {
    await this.connection.json("POST", `${this.path}/${action}`, { body: {} });
  }
}
