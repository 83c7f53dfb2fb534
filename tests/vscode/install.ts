/** Installs code-server in .cache/, and packs the extensions that the tests put into it. */
import { cpSync } from "node:fs";
import { join } from "node:path";
import { ensureCondaPackages } from "../../scripts/conda.ts";
import { extensionCode, MANIFEST, writeVsix } from "../../scripts/packaging/vscode_package.ts";
import { cachePath, PROJECT } from "../../scripts/project.ts";

const FOLDER = cachePath("code-server");

/** Not its own launcher, which splits arguments at spaces and takes any Node on PATH. */
export const CODE_SERVER: string[] = [
  join(FOLDER, "bin", "node"),
  join(FOLDER, "share", "code-server", "out", "node", "entry.js"),
];

export function ensureCodeServer(): Promise<void> {
  return ensureCondaPackages(FOLDER, ["code-server=4.114.0", "nodejs=22.22.3"]);
}

const COMMON = {
  version: "1.0.0",
  engines: MANIFEST.engines,
  main: "./extension.cjs",
  activationEvents: ["*"],
  capabilities: { untrustedWorkspaces: { supported: true } },
};

/** It has the name of Microsoft's extension, and whichever kernels a test gives it. */
const STAND_IN =
  "exports.activate = () => ({ kernels: { getKernel: async (uri) => globalThis.jupyterKernel?.(uri) } });";

async function pack(scratch: string, manifest: typeof COMMON & { name: string; publisher: string }, code?: string) {
  const folder = join(scratch, manifest.name);
  Deno.mkdirSync(folder);
  if (code) Deno.writeTextFileSync(join(folder, manifest.main), code);
  else cpSync(join(PROJECT, "tests", "vscode", "fixture"), folder, { recursive: true });
  await writeVsix(folder, manifest, `${folder}.vsix`);
  return `${folder}.vsix`;
}

/** The packed extension that NOTEBENCH_VSIX names, or else one that carries no server, and the two fixtures. */
export async function packExtensions(scratch: string): Promise<string[]> {
  const contributes = { commands: [{ command: "fixture.restartKernel", title: "Restart Plain Python" }] };
  return await Promise.all([
    Deno.env.get("NOTEBENCH_VSIX") ?? pack(scratch, MANIFEST as never, await extensionCode()),
    pack(scratch, { ...COMMON, publisher: "fixture", name: "fixture", ...{ contributes } }),
    pack(scratch, { ...COMMON, publisher: "ms-toolsai", name: "jupyter" }, STAND_IN),
  ]);
}
