import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { runBundlerUnminified } from "../bundler.ts";

/**
 * Writes the `yaml` package's build for browsers into a folder, and gives its address. Its build for Node is the same
 * code as CommonJS, for which every start of the bundle would have to load Node's module loader.
 */
export async function portableYaml(folder: string): Promise<string> {
  const [entry, output] = ["yaml_entry.js", "yaml.js"].map((name) => join(folder, name));
  Deno.writeTextFileSync(entry, 'export * from "yaml";');
  await runBundlerUnminified("--config", "deno.json", "--platform", "browser", "--output", output, entry);
  return pathToFileURL(output).href;
}
