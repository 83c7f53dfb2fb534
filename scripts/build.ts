/**
 * `deno task build`: makes dist/notebench.js, the whole product in one file, and dist/split/, the same code with the
 * assets beside it, which starts sooner. `--ui-only DIR` quickly makes a folder for NOTEBENCH_ASSETS instead.
 */
import { join } from "node:path";
import { parseArgs } from "node:util";
import { buildUi } from "./build_ui.ts";
import { compressAll, QUICK, SMALLEST } from "./packaging/compress.ts";
import { BUNDLE, fillFolder, replaceFile, SPLIT } from "./packaging/files.ts";
import { buildServer, WHOLE_CODE, withAssets } from "./packaging/server_code.ts";
import { SHARED_MODULES } from "./packaging/shared_modules.ts";

/** Gives the split form's first file without its assets, for `withAssets`. */
export async function build(): Promise<string> {
  const [{ code, front, modules, wasm }, ui] = await Promise.all([buildServer(), buildUi()]);
  const embedded: Record<string, string> = {};
  for (const [group, files] of Object.entries({ modules: new Map([...modules, ...wasm]), ui })) {
    const assets = compressAll(files, SMALLEST);
    for (const name of [...assets.keys()].sort()) embedded[`${group}/${name}`] = assets.get(name)!.toBase64();
    // As plain files, modules need no unpacking, and Deno keeps their compiled code.
    fillFolder(join(SPLIT, "assets", group), new Map([...assets].filter(([name]) => files === ui || wasm.has(name))));
  }
  modules.set(WHOLE_CODE, new TextEncoder().encode(code));
  for (const { file } of SHARED_MODULES) modules.set(file, ui.get(file)!);
  fillFolder(join(SPLIT, "assets", "code"), modules);
  replaceFile(join(SPLIT, "notebench.js"), withAssets(front, "assets"));
  replaceFile(BUNDLE, withAssets(code, embedded));
  return front;
}

if (import.meta.main) {
  const { values: { "ui-only": uiFolder } } = parseArgs({ options: { "ui-only": { type: "string" } } });
  if (uiFolder === undefined) await build();
  else for (const [name, asset] of compressAll(await buildUi(), QUICK)) replaceFile(join(uiFolder, name), asset);
}
