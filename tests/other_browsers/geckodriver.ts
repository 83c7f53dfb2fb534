/** Debian has no geckodriver, so it comes from conda-forge. */
import { join } from "node:path";
import { ensureCondaPackages } from "../../scripts/conda.ts";
import { cachePath } from "../../scripts/project.ts";

const FOLDER = cachePath("geckodriver");

export const GECKODRIVER: string = join(FOLDER, "bin", "geckodriver");

export function ensureGeckodriver(): Promise<void> {
  return ensureCondaPackages(FOLDER, ["geckodriver=0.37.1"]);
}
