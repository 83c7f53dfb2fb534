import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { VERSION } from "../../server/common/version.ts";
import { PROJECT, WINDOWS } from "../project.ts";
import { run } from "../run.ts";
import { replaceFile, SPLIT } from "./files.ts";
import { writeLicences } from "./licences.ts";

/** Deno's own packages, of which npm installs the one that fits. The package `deno` would add an install script. */
const RUNTIMES = ["darwin-arm64", "darwin-x64", "linux-arm64-glibc", "linux-x64-glibc", "win32-arm64", "win32-x64"];

export const RUNTIME_DEPENDENCIES: Record<string, string> = Object.fromEntries(
  RUNTIMES.map((system) => [`@deno/${system}`, Deno.version.deno]),
);

const MANIFEST = {
  name: "notebench",
  version: VERSION,
  description: "A person and an AI agent on one Jupyter notebook and one kernel",
  keywords: ["jupyter", "notebook", "mcp"],
  license: "MIT",
  type: "module",
  bin: { notebench: "launcher.cjs" },
  engines: { node: ">=18" },
  optionalDependencies: RUNTIME_DEPENDENCIES,
};

/** Packs the split build that is there. */
export async function packForNpm(tarball: string): Promise<void> {
  const folder = await Deno.makeTempDir();
  cpSync(SPLIT, folder, { recursive: true });
  cpSync(join(PROJECT, "README.md"), join(folder, "README.md"));
  replaceFile(join(folder, "launcher.cjs"), readFileSync(join(import.meta.dirname!, "npm_launcher.cjs")), 0o755);
  await packFolder(folder, MANIFEST, tarball);
}

/** Adds the manifest and the licences to a temporary folder, packs it, and removes it. */
export async function packFolder(folder: string, manifest: { name: string }, tarball: string): Promise<void> {
  replaceFile(join(folder, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
  await writeLicences(folder);
  await run(WINDOWS ? "npm.cmd" : "npm", ["pack", "--loglevel=error", "--no-update-notifier"], {
    cwd: folder,
    stdout: "null",
  });
  replaceFile(tarball, readFileSync(join(folder, `${manifest.name}-${VERSION}.tgz`)));
  await Deno.remove(folder, { recursive: true });
}
