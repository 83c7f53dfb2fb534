/** The licence texts that go with every copy of the product. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PROJECT } from "../project.ts";
import { outputOf } from "../run.ts";
import { replaceFile } from "./files.ts";

interface ModuleGraph {
  modules: { npmPackage?: string }[];
  npmPackages: Record<string, { dependencies: string[]; localPath: string }>;
}

const PREAMBLE =
  `notebench holds code and data from some of the packages below, unchanged but for minification. The list
also names their dependencies that the build leaves out. Each one's source is in the npm registry under that name and
version. An executable also holds the Deno runtime: MIT licence, copyright the Deno authors,
https://github.com/denoland/deno/blob/main/LICENSE.md`;

async function graphOf(entry: string): Promise<ModuleGraph> {
  return JSON.parse(await outputOf(Deno.execPath(), ["info", "--json", entry], { cwd: PROJECT }));
}

async function packageFolders(): Promise<string[]> {
  const panelEntries = ["entries", "frames"].flatMap((kind) =>
    readdirSync(join(PROJECT, "ui", kind)).filter((name) => name.endsWith(".ts")).map((name) => join("ui", kind, name))
  );
  const folders = new Set<string>();
  for (const { modules, npmPackages } of await Promise.all(["main.ts", ...panelEntries].map(graphOf))) {
    const reached = new Set(modules.flatMap(({ npmPackage }) => npmPackage ?? []));
    for (const id of reached) {
      folders.add(npmPackages[id].localPath);
      for (const dependency of npmPackages[id].dependencies) reached.add(dependency);
    }
  }
  return [...folders];
}

function notice(folder: string): string {
  const { name, version, license, repository } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|(third.party.)?notice)/i.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), "utf8").trim());
  const heading = [`${name} ${version}`, license, repository?.url ?? repository].filter(Boolean).join("\n");
  return [heading, ...texts].join("\n\n");
}

export async function writeLicences(folder: string): Promise<void> {
  const notices = [...new Set((await packageFolders()).map(notice))].sort();
  replaceFile(join(folder, "THIRD_PARTY_NOTICES.txt"), `${[PREAMBLE, ...notices].join(`\n\n${"=".repeat(80)}\n`)}\n`);
  replaceFile(join(folder, "LICENSE"), readFileSync(join(PROJECT, "LICENSE")));
}
