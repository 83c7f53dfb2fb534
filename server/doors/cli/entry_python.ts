/** What an MCP entry must carry for its kernels to get the Python of the shell in which it was asked for. */
import { basename, join } from "node:path";
import type { Grant } from "../../clients/grant.ts";
import { isCondaBase } from "../../kernels/python/choose.ts";
import { activeEnvironments } from "../../kernels/python/environments.ts";
import { choosePython } from "../../kernels/python/launch.ts";
import { interpreterIn } from "../../kernels/python/layout.ts";
import { normalizeEnv, splitPaths } from "../../kernels/python/platform.ts";
import type { Env } from "../../kernels/python/request.ts";
import { pythonsOnPath } from "../../kernels/python/search_path.ts";

const PROXIES = ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"];

/** Passed on even if they are not set today, since they come and go with a network or a shell. */
const USUAL_SETTINGS = [
  ...["VIRTUAL_ENV", "CONDA_PREFIX", "CONDA_DEFAULT_ENV", "PYTHONPATH"],
  ...PROXIES.flatMap((name) => [name, name.toLowerCase()]),
  ...["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL", "UV_DEFAULT_INDEX", "UV_INDEX"],
];

/** The settings of Python, its installers, Jupyter, and the libraries that they load. */
const SETTING =
  /^(PYTHON|(PYENV|PIP|UV|CONDA|MAMBA|POETRY|WORKON|JUPYTER|SSL_CERT|CURL_CA|CUDA|LD|DYLD|XDG)_|NOTEBENCH_BROWSER$)/;

/** For a client that passes on only the variables that its entry names. Their values, which may be secret, stay out. */
export function settingNames(env: Env): string[] {
  return [...new Set([...USUAL_SETTINGS, ...Object.keys(env).filter((name) => SETTING.test(name)).sort()])];
}

/** The Python that `PATH` gives. A pyenv shim stays one, so that it goes on following `.python-version`. */
async function pythonFromPath(root: string, env: Env): Promise<string | undefined> {
  const request = { root, env, notebookPath: join(root, ".ipynb"), metadata: {}, language: "python" };
  const executable = (await choosePython(request)).interpreter?.executable;
  if (!executable) return undefined;
  const folder = splitPaths(env.PATH).find((PATH) => [...pythonsOnPath({ ...env, PATH }, root)].includes(executable));
  return folder && join(folder, basename(executable));
}

/** Only paths and versions. Unlike `--python`, they leave a notebook's kernelspec and a project's `.venv` first. */
export async function pythonVariables({ root, python, gateway, env: given }: Grant): Promise<Record<string, string>> {
  if (python || gateway) return {};
  const env = normalizeEnv(given);
  const active = activeEnvironments(env).find(interpreterIn);
  if (active && !isCondaBase(active, env)) {
    if (active === env.VIRTUAL_ENV) return { VIRTUAL_ENV: active };
    // A virtual environment that is active when the client starts would come first.
    return { CONDA_PREFIX: active, CONDA_DEFAULT_ENV: env.CONDA_DEFAULT_ENV || active, VIRTUAL_ENV: "" };
  }
  // Nobody chose these, so they give way to an environment that is active when the client starts.
  const fallback = active ? interpreterIn(active) : await pythonFromPath(root, env);
  if (!fallback) return {};
  return { NOTEBENCH_DEFAULT_PYTHON: fallback, ...env.PYENV_VERSION && { PYENV_VERSION: env.PYENV_VERSION } };
}
