/** The kernels of a notebook on a Jupyter Server. They belong to its session, where JupyterLab looks too. */
import { posix } from "node:path";
import { Failure } from "../../common/failure.ts";
import { startedFrom } from "../in_use.ts";
import type { Kernel } from "../kernel.ts";
import type { KernelProvider, KernelRequest, LaunchOptions } from "../provider.ts";
import { DEFAULT_KERNEL } from "../python/mod.ts";
import type { JupyterConnection } from "./server/connection.ts";
import { KernelApi, type KernelModel } from "./kernel_api.ts";
import { Kernelspecs, type RemoteSpec } from "./kernelspecs.ts";
import { claim, isOwn, pendingRelease } from "./ownership.ts";
import { RemoteKernel } from "./remote_kernel.ts";
import { startApart } from "./start.ts";

interface Session {
  readonly path: string;
  readonly kernel: KernelModel;
}

async function findSession(connection: JupyterConnection, path: string): Promise<Session | undefined> {
  const sessions = await connection.json<Session[]>("GET", "api/sessions");
  const session = sessions.find((session) => session.path === path && session.kernel);
  const release = session && pendingRelease(new KernelApi(connection, session.kernel.id));
  if (!release) return session;
  await release;
  return await findSession(connection, path);
}

async function createSession(connection: JupyterConnection, path: string, spec: RemoteSpec): Promise<Session> {
  const body = { path, name: posix.basename(path), type: "notebook", kernel: { name: spec.id } };
  const session = await connection.json<Session>("POST", "api/sessions", { body });
  // The server answers in the same way if someone has made the session since we looked.
  if (!session.kernel.connections) claim({ api: new KernelApi(connection, session.kernel.id), isOpenToGuests: true });
  return session;
}

function requireSwitchable(connection: JupyterConnection, session: Session | undefined, spec: RemoteSpec): void {
  if (!session || spec.id === session.kernel.name || isOwn(new KernelApi(connection, session.kernel.id))) return;
  throw new Failure(
    "kernel_unavailable",
    `Cannot switch to "${spec.id}": the notebook's kernel "${session.kernel.name}" is shared with JupyterLab, and ` +
      "switching would shut it down. Ask the person to change the kernel there.",
    {
      forPerson: {
        en: "This kernel is shared with JupyterLab. Change it there.",
        zh: "此内核与 JupyterLab 共用，请在那里切换。",
      },
    },
  );
}

async function choose(
  connection: JupyterConnection,
  path: string,
  request: KernelRequest,
  kernel: string,
): Promise<void> {
  const [specs, found] = await Promise.all([Kernelspecs.of(connection), findSession(connection, path)]);
  if (kernel !== DEFAULT_KERNEL) requireSwitchable(connection, found, specs.pick(request, kernel));
  specs.remember(request, kernel);
}

async function launch(
  connection: JupyterConnection,
  path: string,
  request: KernelRequest,
  { kernel, isPrivate, onProgress }: LaunchOptions,
): Promise<Kernel> {
  const [specs, found] = await Promise.all([Kernelspecs.of(connection), findSession(connection, path)]);
  const spec = found && !kernel ? specs.running(request, found.kernel.name) : specs.pick(request, kernel);
  requireSwitchable(connection, found, spec);
  if (!found || isPrivate) onProgress(`Starting ${spec.label} on ${connection.url}`);
  if (isPrivate) return await startApart(connection, spec, { path: posix.dirname(`/${path}`).slice(1) });
  const { id, name, execution_state } = (found ?? await createSession(connection, path, spec)).kernel;
  const kernelThere = await RemoteKernel.connect(
    new KernelApi(connection, id),
    specs.running(request, name).label,
    execution_state === "busy",
  );
  return startedFrom(kernelThere, { kernelspec: name });
}

export function serverKernels(connection: JupyterConnection, path: string): KernelProvider {
  return {
    list: async () => (await Kernelspecs.of(connection)).choices,
    choose: (request, kernel) => choose(connection, path, request, kernel),
    launch: (request, options) => launch(connection, path, request, options),
    // Joining a kernel runs nothing. Starting one would run start-up files from the notebook's folder.
    canWarm: async () => !connection.silence.isSilent && await findSession(connection, path).then(Boolean, () => false),
    warmsByJoining: true,
  };
}
