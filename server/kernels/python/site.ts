/** Where the kernel that a notebook would get looks for modules and files. Nothing here runs a program. */
import { dirname, join, resolve } from "node:path";
import { attempt } from "../../files/lenient.ts";
import type { KernelSite } from "../provider.ts";
import { readySupplement } from "./built.ts";
import { candidates } from "./choose.ts";
import { normalizeEnv, splitPaths } from "./platform.ts";
import type { PythonRequest } from "./request.ts";

export function siteOf(request: PythonRequest): KernelSite | undefined {
  const choice = attempt(() => candidates(request).next().value);
  if (!choice || choice.program) return undefined;
  const { interpreter } = choice;
  const workFolder = request.startFolder ?? dirname(request.notebookPath);
  const env = interpreter?.env ?? normalizeEnv(request.env);
  if (!interpreter?.layout || choice.unconfirmed) return { workFolder, env };
  const { standardLibrary, packageFolders } = interpreter.layout;
  const importFolders = [
    ...splitPaths(env.PYTHONPATH).map((folder) => resolve(workFolder, folder)),
    standardLibrary,
    ...packageFolders,
    ...[readySupplement(interpreter)?.supplement ?? []].flat(),
    join(standardLibrary, "lib-dynload"),
    join(standardLibrary, "..", "DLLs"),
  ];
  return { workFolder, env, python: { executable: interpreter.executable, importFolders } };
}
