import type { KernelProvider, KernelRequest, LaunchOptions } from "../../kernels/provider.ts";
import {
  DEFAULT_KERNEL,
  type KernelChoice,
  knownPython,
  launchPython,
  listKernels,
  type PythonRequest,
  rememberKernel,
} from "../../kernels/python/mod.ts";
import type { Client } from "../../clients/client.ts";

function pythonRequest(
  { client: { grant, root }, path, metadata, language, scriptBlock }: KernelRequest,
): PythonRequest {
  const { env, umask, python, workFolder: startFolder } = grant;
  return { root: root.path, notebookPath: path, metadata, language, scriptBlock, env, umask, python, startFolder };
}

const ON_THIS_MACHINE: KernelProvider = {
  list: (request) => listKernels(pythonRequest(request)),
  choose: (request, kernel) => rememberKernel({ ...pythonRequest(request), kernel }),
  launch: (request, { kernel, onProgress }) => launchPython({ ...pythonRequest(request), kernel }, onProgress),
  canWarm: (request) => knownPython(pythonRequest(request)),
  site: async (request) => (await import("../../kernels/python/site.ts")).siteOf(pythonRequest(request)),
};

const loadGateway = () => import("../../kernels/remote/gateway.ts");

async function providerFor({ client }: KernelRequest): Promise<KernelProvider> {
  return client.grant.gateway ? (await loadGateway()).GATEWAY_KERNELS : ON_THIS_MACHINE;
}

/** Puts the kernel that a command line names in place of the notebook's. */
function asAsked(request: KernelRequest, options: LaunchOptions): [KernelRequest, LaunchOptions] {
  const { kernel, gateway } = request.client.grant;
  if (!kernel) return [request, options];
  // Jupyter's name for whichever Python is at hand, which needs no kernelspec here.
  const isUsual = kernel === "python3" && request.language === "python" && !gateway;
  const metadata = { ...request.metadata, kernelspec: undefined };
  return [{ ...request, metadata }, { kernel: isUsual ? DEFAULT_KERNEL : kernel, ...options }];
}

/** The kernels of a notebook that is a file on this machine. They run here too, unless the client has a gateway. */
export const LOCAL_KERNELS: KernelProvider = {
  list: async (request) => (await providerFor(request)).list(request),
  choose: async (request, kernel) => (await providerFor(request)).choose(request, kernel),
  launch: async (request, options) => (await providerFor(request)).launch(...asAsked(request, options)),
  canWarm: async (request) => (await providerFor(request)).canWarm(request),
  site: async (request) => (await providerFor(request)).site?.(request),
};

/** What a new notebook in the client's root could choose from. */
export async function kernelsOfRoot({ grant, root }: Client): Promise<KernelChoice[]> {
  if (grant.gateway) return (await loadGateway()).listGatewayKernels(grant);
  return listKernels({ root: root.path, env: grant.env, python: grant.python });
}
