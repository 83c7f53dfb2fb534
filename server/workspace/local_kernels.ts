import { knownPython, launchPython, listKernels, type PythonRequest, rememberKernel } from "../kernels/python/mod.ts";
import type { KernelProvider, KernelRequest } from "./backend.ts";

function pythonRequest({ client: { grant, root }, path, metadata, language }: KernelRequest): PythonRequest {
  return { root: root.path, notebookPath: path, metadata, language, env: grant.env, python: grant.python };
}

/** The kernels of a notebook that is a file on this machine. */
export const LOCAL_KERNELS: KernelProvider = {
  list: (request) => listKernels(pythonRequest(request)),
  choose: (request, kernel) => rememberKernel({ ...pythonRequest(request), kernel }),
  launch: (request, { kernel, onProgress }) => launchPython({ ...pythonRequest(request), kernel }, onProgress),
  canWarm: (request) => knownPython(pythonRequest(request)),
};
