/** Kernels on a Kernel Gateway or Enterprise Gateway, for notebooks that stay on this machine. */
import { dirname, relative, sep } from "node:path";
import type { KernelChoice } from "../../kernels/python/mod.ts";
import type { KernelProvider } from "../../workspace/backend.ts";
import type { Grant } from "../../workspace/grant.ts";
import { JupyterConnection } from "../connection.ts";
import { Kernelspecs } from "./kernelspecs.ts";
import { startApart } from "./start.ts";

/** Jupyter's own default for KERNEL_LAUNCH_TIMEOUT. */
const LAUNCH_SECONDS = 40;
/** On top of that, so that the gateway's own account of a failed launch arrives. */
const SPARE_SECONDS = 20;

function connectionOf({ gateway }: Grant): JupyterConnection {
  return new JupyterConnection(gateway!, new URL(gateway!).searchParams.get("token") ?? undefined);
}

/** Enterprise Gateway lists only what this user may start. */
function kernelspecsOf(grant: Grant): Promise<Kernelspecs> {
  const user = grant.env.KERNEL_USERNAME;
  return Kernelspecs.of(connectionOf(grant), user ? { user } : undefined);
}

/** The variables that Jupyter's own gateway client passes on. No other leaves this machine. */
function kernelEnvironment({ env }: Grant, folder: string): Record<string, string> {
  const allowed = env.JUPYTER_GATEWAY_ALLOWED_ENVS?.split(",") ?? [];
  const passed = Object.entries(env).filter(([name]) => name.startsWith("KERNEL_") || allowed.includes(name));
  return { KERNEL_WORKING_DIR: folder, KERNEL_LAUNCH_TIMEOUT: String(LAUNCH_SECONDS), ...Object.fromEntries(passed) };
}

export async function listGatewayKernels(grant: Grant): Promise<KernelChoice[]> {
  return (await kernelspecsOf(grant)).choices;
}

/** For clients whose grant has a gateway. */
export const GATEWAY_KERNELS: KernelProvider = {
  list: ({ client }) => listGatewayKernels(client.grant),
  choose: async (request, kernel) => (await kernelspecsOf(request.client.grant)).remember(request, kernel),
  async launch(request, { kernel, onProgress }) {
    const { grant, root } = request.client;
    const connection = connectionOf(grant);
    const spec = (await kernelspecsOf(grant)).pick(request, kernel);
    onProgress(`Starting ${spec.label} on ${connection.url}`);
    const folder = dirname(request.path);
    const env = kernelEnvironment(grant, folder);
    const seconds = Math.max(Number(env.KERNEL_LAUNCH_TIMEOUT) || 0, LAUNCH_SECONDS) + SPARE_SECONDS;
    const path = relative(root.path, folder).split(sep).join("/");
    return await startApart(connection, spec, { path, env }, AbortSignal.timeout(seconds * 1000));
  },
  // A kernel there may be a pod or a GPU, which reading a notebook should not take.
  canWarm: () => Promise.resolve(false),
};
