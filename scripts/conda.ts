import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { replaceFile } from "./packaging/files.ts";
import { run } from "./run.ts";

/** Installs programs from conda-forge in a folder, unless these very ones are there. */
export async function ensureCondaPackages(folder: string, packages: readonly string[]): Promise<void> {
  const stamp = join(folder, `made-${createHash("sha1").update(packages.join()).digest("hex")}`);
  if (existsSync(stamp)) return;
  const source = ["--override-channels", "--channel", "conda-forge"];
  await run("micromamba", ["create", "--yes", "--quiet", "--prefix", folder, ...source, ...packages]);
  replaceFile(stamp, "");
}
