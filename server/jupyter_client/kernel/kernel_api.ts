/** One kernel's resources in a server's REST API. */
import { type JupyterConnection, unlessRefused } from "../connection.ts";

export interface KernelModel {
  readonly id: string;
  /** Its kernelspec's. */
  readonly name: string;
  readonly execution_state?: string;
  /** How many WebSockets are open to it. */
  readonly connections?: number;
}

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
    await this.connection.json("DELETE", this.path, { expect: [404] });
  }

  async act(action: "interrupt" | "restart"): Promise<void> {
    await this.connection.json("POST", `${this.path}/${action}`, { body: {} });
  }
}
