/** The environment that a notebook's `# /// script` block describes. */
import { readBlock } from "../../../common/notebook/script_block.ts";
import { declaredShelf } from "../built.ts";
import { interpreterIn } from "../layout.ts";
import { type Env, type OnProgress, pythonSetting } from "../request.ts";
import { IPYTHON_REQUIREMENT } from "../requirements.ts";
import { buildOnce } from "./build_once.ts";
import { installFailure } from "./installer.ts";
import { findMakings, makeEnvironment } from "./managed.ts";

interface Place {
  readonly env: Env;
  readonly workFolder: string;
  readonly onProgress: OnProgress;
}

/** Fills an empty folder with the block's packages, IPython and pip, and gives its interpreter. */
export async function makeDeclaredEnvironment(block: string, folder: string, place: Place): Promise<string> {
  const { env, workFolder, onProgress } = place;
  const { dependencies, requiresPython, uv } = await readBlock(block);
  const remedy = `Mend the "# /// script" block, or name an environment with ${pythonSetting(env)}.`;
  const install = { goal: "make the environment that the notebook declares", remedy, folder, env, onProgress };
  // To pass over these would fetch whatever has the same name on the usual index.
  const elsewhere = ["sources", "index", "index-url", "extra-index-url", "find-links"].find((key) => key in uv);
  if (elsewhere) throw installFailure(install, `notebench does not read tool.uv.${elsewhere}.`);
  const makings = await findMakings(env, workFolder, requiresPython);
  const cutoff = uv["exclude-newer"];
  if (cutoff && !makings.uv) throw installFailure(install, "tool.uv.exclude-newer needs uv, which is not on PATH.");
  if (typeof cutoff === "string") install.env = { ...env, UV_EXCLUDE_NEWER: cutoff };
  const what = dependencies.map((one) => one.replace(/\s*@.*/s, "")).join(", ") || "IPython";
  onProgress(`Making an environment for this notebook with ${what}, using ${makings.uv ? "uv" : "pip"}`);
  await makeEnvironment(install, makings, [IPYTHON_REQUIREMENT, ...dependencies]);
  return interpreterIn(folder)!;
}

export async function ensureDeclaredEnvironment(block: string, notebookPath: string, place: Place): Promise<string> {
  const build = async (folder: string): Promise<void> => void await makeDeclaredEnvironment(block, folder, place);
  return interpreterIn(await buildOnce(declaredShelf(notebookPath, block), place.onProgress, build))!;
}
