/** A client's choice of kernel for a notebook, which may change the notebook's language. */
import { isSameLanguage, languageOf } from "../kernels/language.ts";
import type { KernelRequest } from "../kernels/provider.ts";
import { DEFAULT_KERNEL } from "../kernels/python/mod.ts";
import { kernelMetadata } from "../common/notebook/format.ts";
import type { Notebook } from "../common/notebook/notebook.ts";
import type { Caller } from "./caller.ts";
import type { LiveNotebook } from "./live_notebook.ts";
import { findMissingKernelspec } from "./missing_kernelspec.ts";

/** The revisions of the code that a notebook held when it ceased to be Python's, so that a slip can be taken back. */
const pythonCode = new WeakMap<LiveNotebook, Set<string>>();

function codeIn({ cells }: Notebook): string[] {
  return cells.filter(({ type, source }) => type === "code" && source.trim() !== "").map(({ rev }) => rev);
}

async function recordsKernel({ backend }: LiveNotebook, kernel: string): Promise<boolean> {
  return kernel !== DEFAULT_KERNEL && !await backend.kernels.isEditorsChoice?.(kernel);
}

/** A notebook's language stands in the way of a Python only while it holds code written in that language. */
async function requestFor(notebook: LiveNotebook, client: Caller, kernel: string): Promise<KernelRequest> {
  const { sync } = notebook;
  // A stuck kernel can be replaced even when its file no longer opens.
  const content = await sync.read().catch((error) => sync.known ?? Promise.reject(error));
  const isFree = await recordsKernel(notebook, kernel) &&
    codeIn(content).every((rev) => pythonCode.get(notebook)?.has(rev));
  const { metadata, language } = isFree ? { metadata: {}, language: "python" } : content;
  return { client, path: notebook.path, metadata, language };
}

/** Fails unless this choice of kernel starts, so that a working one is not given up for it. */
export async function tryKernel(
  notebook: LiveNotebook,
  client: Caller,
  kernel: string,
  onProgress: (message: string) => void = () => {},
): Promise<void> {
  const request = await requestFor(notebook, client, kernel);
  await (await notebook.backend.kernels.launch(request, { kernel, onProgress, isPrivate: true })).shutdown();
}

/**
 * Remembers a choice for the next kernel that starts. One of another language is also written into the notebook, or
 * the next program to open that would give its code to the wrong kernel.
 */
export async function chooseKernel(notebook: LiveNotebook, client: Caller, kernel: string): Promise<void> {
  const request = await requestFor(notebook, client, kernel);
  const { kernels } = notebook.backend;
  await kernels.choose(request, kernel);
  if (!await recordsKernel(notebook, kernel)) return;
  const specs = (await kernels.list(request)).filter(({ origin }) => origin === "kernelspec");
  // Whatever is not a kernelspec is a Python's path.
  const values = kernelMetadata(specs.find(({ name }) => name.toLowerCase() === kernel.toLowerCase()));
  const isSwitch = (content: Notebook): boolean =>
    !isSameLanguage(languageOf(content, specs), values.language_info.name);
  if (!isSwitch(notebook.sync.known!)) return;
  const { before } = await notebook.sync.change(
    { who: client.name, what: "switch kernel" },
    (content) => isSwitch(content) ? [{ kind: "metadata", values }] : [],
  );
  if (languageOf(before, specs) === "python") {
    pythonCode.set(notebook, new Set(codeIn(before)));
  }
}

/**
 * Where a notebook names a kernel that is not installed, has it name one that is. A running kernel is left alone. Gives
 * the rest of a sentence that begins with the notebook's path.
 */
export async function fixKernelspec({ sync, backend, path }: LiveNotebook, client: Caller): Promise<string> {
  const { metadata, language } = await sync.read();
  const missing = await findMissingKernelspec(backend.kernels, { client, path, metadata, language });
  if (!missing) return "names no kernel that is missing, and was left alone.";
  const { name, replacement: kernelspec } = missing;
  await sync.change({ who: client.name, what: "fix kernel" }, () => [{ kind: "metadata", values: { kernelspec } }]);
  return `now names the kernel ${JSON.stringify(kernelspec.name)} in place of ${JSON.stringify(name)}.`;
}
