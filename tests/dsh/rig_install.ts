/** Installs DSH in .cache/dsh, with the Node and pnpm that it needs. */
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { replaceFile } from "../../scripts/packaging/files.ts";
import { cachePath, installOnce } from "../../scripts/project.ts";
import { run } from "../../scripts/run.ts";

const FOLDER = cachePath("dsh");
const programsOf = (part: string): string => join(FOLDER, part, "node_modules", ".bin");

const TOOLS = { dependencies: { node: "24.24.0", pnpm: "10.34.11" } };
const HARNESS = { dependencies: { "@deepseek-ai/dsh": "0.1.0-rc.8" } };

export const DSH: string = join(programsOf("harness"), "dsh");

/** A notebench that the developer has installed must not stand in for the one that the plugin carries. */
const otherPrograms = (Deno.env.get("PATH") ?? "").split(delimiter)
  .filter((folder) => !existsSync(join(folder, "notebench")));

export const HARNESS_ENV: Record<string, string> = {
  PATH: [programsOf("tools"), ...otherPrograms].join(delimiter),
  DSH_TELEMETRY_DISABLED: "1",
  npm_config_prefer_offline: "true",
  npm_config_store_dir: join(FOLDER, "store"),
  npm_config_update_notifier: "false",
};

async function install(part: string, manifest: object, program: string, args: string[]): Promise<void> {
  const [cwd, text] = [join(FOLDER, part), JSON.stringify({ private: true, ...manifest })];
  await installOnce(cwd, text, async () => {
    console.error(`Installing .cache/dsh/${part}`);
    replaceFile(join(cwd, "package.json"), text);
    await run(program, ["install", "--loglevel=error", ...args], { cwd, env: part === "tools" ? {} : HARNESS_ENV });
  });
}

export async function ensureHarness(): Promise<void> {
  await install("tools", TOOLS, "npm", ["--no-audit", "--no-fund", "--no-update-notifier"]);
  const flags = ["--ignore-scripts", "--no-frozen-lockfile", "--config.node-linker=hoisted"];
  // Its dependencies as they were at its release. Its ranges admit later ones, on which it does not start.
  flags.push("--config.resolution-mode=time-based");
  await install("harness", HARNESS, join(programsOf("tools"), "pnpm"), flags);
}
