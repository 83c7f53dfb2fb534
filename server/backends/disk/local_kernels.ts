import type { KernelProvider, KernelRequest } from "../../kernels/provider.ts";
import {
  type KernelChoice,
  knownPython,
  launchPython,
  listKernels,
  type PythonRequest,
  rememberKernel,
} from "../../kernels/python/mod.ts";
import type { Client } from "../../clients/client.ts";

function pythonRequest({ client: { grant, root }, path, metadata, language }: KernelRequest): PythonRequest {
  const { env, umask, python } = grant;
  return { root: root.path, notebookPath: path, metadata, language, env, umask, python };
}

const ON_THIS_MACHINE: KernelProvider = {
  list: (request) => listKernels(pythonRequest(request)),
  choose: (request, kernel) => rememberKernel({ ...pythonRequest(request), kernel }),
  launch: (request, { kernel, workFolder, onProgress }) =>
    launchPython({ ...pythonRequest(request), kernel, startFolder: workFolder }, onProgress),
  canWarm: (request) => knownPython(pythonRequest(request)),
};

const loadGateway = () => import("../../kernels/remote/gateway.ts");

async function providerFor({ client }: KernelRequest): Promise<KernelProvider> {
  return client.grant.gateway ? (await loadGateway()).GATEWAY_KERNELS : ON_THIS_MACHINE;
}

/** The kernels of a notebook that is a file on this machine. They run here too, unless the client has a gateway. */
export const LOCAL_KERNELS: KernelProvider = {
  list: async (request) => (await providerFor(request)).list(request),
  choose: async (request, kernel) => (await providerFor(request)).choose(request, kernel),
  launch: async (request, options) => (await providerFor(request)).launch(request, options),
  canWarm: async (request) => (await providerFor(request)).canWarm(request),
};

/** What a new notebook in the client's root could choose from. */
export async function kernelsOfRoot({ grant, root }: Client): Promise<KernelChoice[]> {
  if (grant.gateway) return (await loadGateway()).listGatewayKernels(grant);
  return listKernels({ root: root.path, env: grant.env, python: grant.python });
}
