/** Kernels on a Kernel Gateway or Enterprise Gateway, for notebooks that stay on this machine. */
import { dirname, relative, sep } from "node:path";
import { Failure } from "../../common/failure.ts";
import type { KernelProvider, KernelSettings } from "../provider.ts";
import type { KernelChoice } from "../python/mod.ts";
import { JupyterConnection, Refusal } from "./server/connection.ts";
import { Kernelspecs } from "./kernelspecs.ts";
import { startApart } from "./start.ts";

/** Jupyter's own default for KERNEL_LAUNCH_TIMEOUT. */
const LAUNCH_SECONDS = 40;
/** On top of that, so that the gateway's own account of a failed launch arrives. */
const SPARE_SECONDS = 20;

function connectionOf({ gateway }: KernelSettings): JupyterConnection {
  return new JupyterConnection(gateway!, { token: new URL(gateway!).searchParams.get("token") ?? undefined });
}

/** A gateway answers 401 for a wrong token, and 403 when a limit on kernels or users is what stands in the way. */
function explain({ url }: JupyterConnection, error: unknown): never {
  if (!(error instanceof Refusal) || error.code !== "server_refused") throw error;
  const said = `${error.status}${error.reason && `: ${error.reason}`}`;
  const advice = "Put its token in JUPYTER_GATEWAY_AUTH_TOKEN and start notebench again.";
  const message = error.status === 401
    ? `The gateway ${url} refused the token, or needs one (${said}). ${advice}`
    : `The gateway ${url} refused (${said}). Shut down a kernel there, or check KERNEL_USERNAME and the token.`;
  throw new Failure("server_refused", message);
}

/** Enterprise Gateway lists only what this user may start. */
function kernelspecsOf(grant: KernelSettings): Promise<Kernelspecs> {
  const user = grant.env.KERNEL_USERNAME;
  const connection = connectionOf(grant);
  return Kernelspecs.of(connection, user ? { user } : undefined).catch((error) => explain(connection, error));
}

/** The variables that Jupyter's own gateway client passes on. No other leaves this machine. */
function kernelEnvironment({ env }: KernelSettings, folder: string): Record<string, string> {
  const allowed = env.JUPYTER_GATEWAY_ALLOWED_ENVS?.split(",") ?? [];
  const passed = Object.entries(env).filter(([name]) => name.startsWith("KERNEL_") || allowed.includes(name));
  return { KERNEL_WORKING_DIR: folder, KERNEL_LAUNCH_TIMEOUT: String(LAUNCH_SECONDS), ...Object.fromEntries(passed) };
}

export async function listGatewayKernels(grant: KernelSettings): Promise<KernelChoice[]> {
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
    return await startApart(connection, spec, { path, env }, AbortSignal.timeout(seconds * 1000))
      .catch((error) => explain(connection, error));
  },
  // A kernel there may be a pod or a GPU, which reading a notebook should not take.
  canWarm: () => Promise.resolve(false),
};
