import { dirname, join } from "node:path";
import { ensureVenv } from "../../scripts/python_env.ts";

export const GIT_PEERS = ["nbdime==4.0.4", "nbstripout==0.9.2"];

/** A program of nbdime's or nbstripout's. */
export async function gitPeer(name: string): Promise<string> {
  return join(dirname(await ensureVenv("bench-git", GIT_PEERS)), name);
}
