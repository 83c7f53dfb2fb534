/** Fails if an import points up the layers, if a door's library is used elsewhere, or if a source file is unused. */
import { readdirSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { PROJECT } from "./project.ts";

/** From the top down. A file may import from its own folder and from lower lines, types included. */
const LAYERS = [
  ["plugins/dsh/", "plugins/vscode/"],
  ["plugins/shared/", "ui/entries/", "ui/frames/"],
  ["ui/shell/"],
  ["ui/notebook/", "ui/board/"],
  ["ui/outputs/"],
  ["ui/kit/"],
  ["ui/api/"],
  ["main.ts"],
  ["server/cli/"],
  ["server/host/"],
  ["server/http/"],
  ["server/mcp/"],
  ["server/operations/", "server/skills/"],
  ["server/present/"],
  ["server/jupyter/", "server/vscode/"],
  ["server/board/"],
  ["server/workspace/"],
  ["server/jupyter_client/"],
  ["server/kernels/", "server/export/"],
  ["server/outputs/", "server/files/"],
  ["server/notebook/"],
  ["server/"],
];
const CONFINED_LIBRARIES = { "@modelcontextprotocol/sdk": "server/mcp/" };
const FOR_TESTS = /(_test|\/test_\w+)\.ts$/;

interface Graph {
  modules: { specifier: string; dependencies?: { specifier: string; code?: Resolved; type?: Resolved }[] }[];
}
type Resolved = { specifier?: string };

function placeOf(file: string): { folder: string; depth: number } | undefined {
  return LAYERS.flatMap((folders, depth) => folders.map((folder) => ({ folder, depth })))
    .find(({ folder }) => file.startsWith(folder));
}

function projectPath(url = ""): string | undefined {
  return url.startsWith("file:") ? relative(PROJECT, fileURLToPath(url)).replaceAll(sep, "/") : undefined;
}

function importFaults(file: string, written: string, target?: string): string[] {
  const [from, to] = [placeOf(file), target === undefined ? undefined : placeOf(target)];
  const pointsUp = from && to && from.folder !== to.folder && to.depth <= from.depth;
  const strays = Object.entries(CONFINED_LIBRARIES)
    .filter(([library, folder]) => written.startsWith(library) && !file.startsWith(folder));
  return [
    ...pointsUp ? [`${file} imports ${target}, which is not below it`] : [],
    ...strays.map(([library, folder]) => `${file} imports ${library}, which only ${folder} may`),
  ];
}

export async function checkImports(entries: readonly string[]): Promise<string[]> {
  const source = entries.map((entry) => `import "${new URL(`../${entry}`, import.meta.url)}";`).join("");
  const root = await Deno.makeTempFile({ suffix: ".ts" });
  await Deno.writeTextFile(root, source);
  const args = ["info", "--json", "--config", join(PROJECT, "deno.json"), root];
  const { stdout } = await new Deno.Command(Deno.execPath(), { args, stderr: "inherit" }).output();
  await Deno.remove(root);
  const { modules }: Graph = JSON.parse(new TextDecoder().decode(stdout));

  const faults = modules.flatMap(({ specifier, dependencies = [] }) => {
    const file = projectPath(specifier);
    if (file === undefined || !placeOf(file)) return [];
    return dependencies.flatMap((one) =>
      importFaults(file, one.specifier, projectPath((one.code ?? one.type)?.specifier))
    );
  });
  const used = new Set(modules.map(({ specifier }) => projectPath(specifier)));
  const unused = ["server", "ui"]
    .flatMap((folder) => readdirSync(join(PROJECT, folder), { recursive: true }).map((name) => `${folder}/${name}`))
    .map((file) => file.replaceAll(sep, "/"))
    .filter((file) => file.endsWith(".ts") && !FOR_TESTS.test(file) && !used.has(file));
  return [...faults, ...unused.map((file) => `${file} is imported by nothing`)];
}
