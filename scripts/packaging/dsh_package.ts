/** Packs the DeepSeek Harness plugin. Run by itself, it does so without building the server again. */
import { cpSync } from "node:fs";
import { join } from "node:path";
import { VERSION } from "../../server/common/version.ts";
import { PROJECT } from "../project.ts";
import { DIST, replaceFile, SPLIT } from "./files.ts";
import { packFolder, RUNTIME_DEPENDENCIES } from "./npm_package.ts";
import { bundle } from "./server_code.ts";
import { pluginReadme } from "./readme.ts";

export const DSH_TARBALL: string = join(DIST, "dsh-notebench.tgz");

const SOURCE = join(PROJECT, "plugins", "dsh");

const MANIFEST = {
  name: "dsh-notebench",
  version: VERSION,
  description: "Jupyter notebooks inside DeepSeek Harness, on one kernel for you and the agent",
  keywords: ["dsh-plugin", "jupyter", "notebook"],
  license: "MIT",
  type: "module",
  // DSH finds the page's half only if the manifest is exported too.
  exports: { ".": "./index.js", "./client": "./client.js", "./package.json": "./package.json" },
  dsh: { bundle: { patch: "./cordis.patch.yml" }, client: { platform: "web" } },
  optionalDependencies: RUNTIME_DEPENDENCIES,
};

/** DSH loads a classic script, and hands it a `require` for the page's own React. */
async function clientScript(): Promise<string> {
  const entry = join(SOURCE, "client", "main.ts");
  const code = await bundle(entry, "--platform=browser", "--format=cjs", "--external=react");
  const factory = `(require) => { const module = { exports: {} };\n${code}\nreturn module.exports; }`;
  return `window.__ModuleLoader__.load({ id: "${MANIFEST.name}", factory: ${factory} });\n`;
}

/** Packs the split build that is there. */
export async function packForDsh(): Promise<void> {
  const [host, client] = await Promise.all([bundle(join(SOURCE, "main.ts")), clientScript()]);
  const folder = await Deno.makeTempDir();
  cpSync(SPLIT, join(folder, "server"), { recursive: true });
  cpSync(join(SOURCE, "cordis.patch.yml"), join(folder, "cordis.patch.yml"));
  replaceFile(join(folder, "README.md"), pluginReadme("dsh"));
  cpSync(join(PROJECT, "README.zh.md"), join(folder, "README.zh.md"));
  replaceFile(join(folder, "index.js"), host);
  replaceFile(join(folder, "client.js"), client);
  await packFolder(folder, MANIFEST, DSH_TARBALL);
}

if (import.meta.main) await packForDsh();
