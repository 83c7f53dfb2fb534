import { startedFrom } from "../in_use.ts";
import type { Kernel } from "../kernel.ts";
import type { JupyterConnection } from "./server/connection.ts";
import { KernelApi, type KernelModel } from "./kernel_api.ts";
import type { RemoteSpec } from "./kernelspecs.ts";
import { claim } from "./ownership.ts";
import { RemoteKernel } from "./remote_kernel.ts";

export interface Placement {
  /** Its working folder, from the server's root. The server takes the nearest one that exists. */
  readonly path: string;
  readonly env?: Record<string, string>;
}

/** Starts a kernel that belongs to no session, so that no other program comes upon it. */
export async function startApart(
  connection: JupyterConnection,
  spec: RemoteSpec,
  placement: Placement,
  signal?: AbortSignal,
): Promise<Kernel> {
  const body = { name: spec.id, ...placement };
  const api = new KernelApi(
    connection,
    (await connection.json<KernelModel>("POST", "api/kernels", { body, signal })).id,
  );
  claim({ api, isOpenToGuests: false });
  return startedFrom(await RemoteKernel.connect(api, spec.label), { kernelspec: spec.id });
}
