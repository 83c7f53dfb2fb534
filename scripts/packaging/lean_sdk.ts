/**
 * The MCP SDK builds the schema of every message in the protocol as it loads, which is a fifth of a host's start. The
 * bundler cannot tell that building one has no effect, so this says so, and those that nothing uses are left out.
 */
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { runBundlerUnminified } from "../bundler.ts";
import { PROJECT } from "../project.ts";

/** All that the server imports. One that was missing here would bring a second, whole copy of the schemas. */
const SDK_MODULES = ["types.js", "shared/protocol.js", "server/webStandardStreamableHttp.js"]
  .map((module) => `@modelcontextprotocol/sdk/${module}`);

/** The bundler indents all lines of a statement but its first, and those that close a bracket. */
const SCHEMA_DEFINITION = /^var (\w+Schema) = (.*(?:\n[ )\]}].*)*);$/gm;

/** Unminified, a CommonJS module is named by its place in this machine's package cache. */
const COMMONJS_PATH = /(?<=__commonJS\(\{\s*)"[^"]*"/g;

/** Writes the marked SDK into a folder, and gives an import map that puts it in the package's place. */
export async function leanSdkImportMap(folder: string): Promise<string> {
  const [entry, sdk, map] = ["entry.js", "sdk.js", "imports.json"].map((name) => join(folder, name));
  Deno.writeTextFileSync(entry, SDK_MODULES.map((module) => `export * from "${module}";`).join("\n"));
  await runBundlerUnminified("--config", "deno.json", "--external=zod", "--external=zod/*", "--output", sdk, entry);
  const code = Deno.readTextFileSync(sdk).replace(COMMONJS_PATH, '"module"');
  Deno.writeTextFileSync(sdk, code.replace(SCHEMA_DEFINITION, "var $1 = /* @__PURE__ */ (() => $2)();"));

  const { imports }: { imports: Record<string, string> } = JSON.parse(
    Deno.readTextFileSync(join(PROJECT, "deno.json")),
  );
  // Unlike deno.json, an import map needs a second entry for the paths within a package.
  const subpaths = Object.entries(imports).map(([name, target]) => [`${name}/`, `${target.replace(":", ":/")}/`]);
  const replaced = SDK_MODULES.map((module) => [module, pathToFileURL(sdk).href]);
  Deno.writeTextFileSync(
    map,
    JSON.stringify({ imports: { ...imports, ...Object.fromEntries([...subpaths, ...replaced]) } }),
  );
  return map;
}
