import { installOnce } from "./project.ts";
import { run } from "./run.ts";

/** Installs programs from conda-forge in a folder, unless these very ones are there. `env` is for micromamba. */
export function ensureCondaPackages(
  folder: string,
  packages: readonly string[],
  env: Record<string, string> = {},
): Promise<void> {
  const source = ["--override-channels", "--channel", "conda-forge"];
  const args = ["create", "--yes", "--quiet", "--prefix", folder, ...source, ...packages];
  return installOnce(folder, packages.join(), () => run("micromamba", args, { env }));
}
