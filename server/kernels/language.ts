/** Which kernel a notebook's metadata calls for, wherever the kernels are. Python never gets another language. */
import { Failure } from "../common/failure.ts";
import type { Metadata } from "../common/notebook/format.ts";
import { isRecord } from "../common/is_record.ts";

interface NotebookFacts {
  readonly metadata: Metadata;
  readonly language: string;
}

interface Spec {
  /** Lower case, as is the language. */
  readonly name: string;
  readonly language: string;
}

const GENERIC_KERNEL = "python3";
/** Kernels that notebooks are known to name without stating a language. */
const OTHER_LANGUAGE_KERNEL = /^(ir|bash|deno|octave|matlab|gophernotes|(julia|xcpp|sagemath|\.net-)[\w.-]*)$/;

export function isPythonLanguage(language: string): boolean {
  return /^i?python[\d. ]*$/i.test(language);
}

/** Lower case. */
export function kernelNameOf({ metadata: { kernelspec } }: NotebookFacts): string {
  const name = isRecord(kernelspec) && typeof kernelspec.name === "string" ? kernelspec.name.toLowerCase() : "";
  return name || GENERIC_KERNEL;
}

/** The notebook's language if that is not Python, or the name of its kernel where that is all there is to go by. */
function otherLanguageOf(notebook: NotebookFacts, specs: readonly Spec[]): string | undefined {
  const { kernelspec, language_info: info } = notebook.metadata;
  const name = kernelNameOf(notebook);
  const stated = [isRecord(kernelspec) && kernelspec.language, isRecord(info) && info.name]
    .concat(specs.find((spec) => spec.name === name)?.language)
    .filter((value): value is string => typeof value === "string" && value !== "");
  const other = [notebook.language, ...stated].find((value) => !isPythonLanguage(value));
  return other?.toLowerCase() ?? (stated.length === 0 && OTHER_LANGUAGE_KERNEL.test(name) ? name : undefined);
}

/** Lower case, and "python" for any Python. */
export function languageOf(notebook: NotebookFacts, specs: readonly Spec[]): string {
  return otherLanguageOf(notebook, specs) ?? "python";
}

export function isSameLanguage(one: string, other: string): boolean {
  return one.toLowerCase() === other.toLowerCase() || (isPythonLanguage(one) && isPythonLanguage(other));
}

/** True for a Python notebook that leaves the choice of kernel open. */
export function namesNoKernel(notebook: NotebookFacts): boolean {
  return kernelNameOf(notebook) === GENERIC_KERNEL && otherLanguageOf(notebook, []) === undefined;
}

/**
 * The kernelspec that the notebook names, or else one for its language. Undefined means that any Python will do.
 * `place` completes "There is no kernel ...".
 */
export function kernelspecFor<S extends Spec>(
  notebook: NotebookFacts,
  specs: readonly S[],
  place: string,
): S | undefined {
  const named = specs.find(({ name }) => name === kernelNameOf(notebook));
  const other = otherLanguageOf(notebook, specs);
  if (other === undefined) return named;
  const spec = named && !isPythonLanguage(named.language)
    ? named
    : specs.findLast(({ language }) => language === other);
  if (spec) return spec;
  throw new Failure(
    "kernel_unavailable",
    `Cannot run this notebook: there is no kernel for ${other} ${place}, and Python is never given code in another ` +
      "language. Install one, or pass one from kernel_status as `kernel`. The notebook can still be read and edited.",
    {
      forPerson: {
        en: `No kernel for ${other} is installed. Install one to run this notebook.`,
        zh: `未安装 ${other} 的内核。请先安装，再运行此笔记本。`,
      },
    },
  );
}

/** Fails if a kernel that was asked for would give the notebook's code to Python, though it is in another language. */
export function requireFit(notebook: NotebookFacts, specs: readonly Spec[], kernel: string, language: string): void {
  const other = isPythonLanguage(language) && otherLanguageOf(notebook, specs);
  if (!other) return;
  throw new Failure(
    "kernel_unavailable",
    `Cannot use the kernel "${kernel}": this notebook is for ${other}, and Python is never given code in another ` +
      'language. Pass another from kernel_status as `kernel`, or "default". To make it a Python notebook, first ' +
      "delete its code cells or make them raw.",
    {
      forPerson: {
        en: `This notebook holds ${other} code, which Python cannot run. Choose a kernel for ${other}.`,
        zh: `此笔记本包含 ${other} 代码，Python 无法运行。请选择 ${other} 的内核。`,
      },
    },
  );
}
