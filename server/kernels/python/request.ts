import type { Metadata } from "../../common/notebook/format.ts";

/** Environment variables. Always the client's: the host's own belong to whoever happened to start it. */
export type Env = Record<string, string>;

export type OnProgress = (message: string) => void;

export interface PythonRequest {
  readonly root: string;
  /** Absolute and canonical. */
  readonly notebookPath: string;
  readonly metadata: Metadata;
  readonly language: string;
  /** The TOML of the notebook's `# /// script` block. */
  readonly scriptBlock?: string;
  readonly env: Env;
  readonly umask?: number;
  /** `--python`: an absolute path, or a bare name to find on `env.PATH`. */
  readonly python?: string;
  /** A tool's `kernel`: a kernelspec's name, or an interpreter or environment folder relative to the root. */
  readonly kernel?: string;
  /** Where the kernel starts. The notebook's folder is the default, and still decides which Python it is. */
  readonly startFolder?: string;
}

/** Where to look for kernels. Without a notebook, the search starts at the root. */
export type SearchRequest = Pick<PythonRequest, "root" | "env" | "python"> & { readonly notebookPath?: string };

/** Where this client's user names a Python. A plugin has a setting in place of the option. */
export function pythonSetting(env: Env): string {
  return env.NOTEBENCH_PYTHON_SETTING ?? "--python or NOTEBENCH_PYTHON";
}
