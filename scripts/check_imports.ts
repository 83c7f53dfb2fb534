/** Holds the source to the layout that docs/internals/architecture.md describes, and finds files that nothing uses. */
import { readdirSync, readFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { PROJECT } from "./project.ts";
import { outputOf } from "./run.ts";

/** From the top down. A file may import from its own folder and from lower lines, types included. */
const LAYERS = [
  ["plugins/dsh/", "plugins/vscode/"],
  ["plugins/shared/", "ui/entries/", "ui/frames/"],
  ["ui/chat/"],
  ["ui/shell/", "ui/card/"],
  ["ui/notebook/", "ui/board/"],
  ["ui/outputs/"],
  ["ui/kit/"],
  ["ui/api/"],
  ["main.ts"],
  ["server/doors/cli/"],
  ["server/doors/host/"],
  ["server/doors/http/"],
  ["server/doors/mcp/"],
  ["server/operations/"],
  ["server/board/"],
  ["server/verify/", "server/export/", "server/git/"],
  ["server/backends/jupyter/", "server/backends/vscode/"],
  ["server/backends/"],
  ["server/clients/"],
  ["server/live/"],
  ["server/preflight/"],
  ["server/history/", "server/staleness/"],
  ["server/kernels/", "server/pictures/"],
  ["server/files/"],
  ["server/system/"],
  ["server/common/"],
];
const COMMON = "server/common/";
/** Where an import ring is refused, types included, since one hides which file owns what. */
const WITHOUT_RINGS = /^server\/(live|clients|history|backends\/disk)\//;
/** The first entry that a specifier starts with decides. */
const CONFINED_LIBRARIES = {
  "@modelcontextprotocol/ext-apps": "ui/chat/",
  "@modelcontextprotocol/": "server/doors/mcp/",
};
const FOR_TESTS = /(_test|\/test_\w+)\.ts$/;

interface Graph {
  modules: { specifier: string; dependencies?: Dependency[] }[];
}
type Dependency = { specifier: string; code?: Resolved; type?: Resolved };
type Resolved = { specifier?: string };

function placeOf(file: string): { folder: string; depth: number } | undefined {
  return LAYERS.flatMap((folders, depth) => folders.map((folder) => ({ folder, depth })))
    .find(({ folder }) => file.startsWith(folder));
}

function projectPath(url = ""): string | undefined {
  return url.startsWith("file:") ? relative(PROJECT, fileURLToPath(url)).replaceAll(sep, "/") : undefined;
}

function importFaults(file: string, { specifier: written, code, type }: Dependency): string[] {
  const target = projectPath((code ?? type)?.specifier);
  const runsElsewhere = /^(ui|plugins)\//.test(file);
  const takesServerValue = runsElsewhere && code && target?.startsWith("server/") && !target.startsWith(COMMON);
  const [from, to] = [placeOf(file), target === undefined ? undefined : placeOf(target)];
  const pointsUp = from && to && from.folder !== to.folder && to.depth <= from.depth;
  const [library, home = ""] = Object.entries(CONFINED_LIBRARIES).find(([name]) => written.startsWith(name)) ?? [];
  return [
    ...pointsUp ? [`${file} imports ${target}, which is not below it`] : [],
    ...takesServerValue ? [`${file} takes values from ${target}, which is not in ${COMMON}`] : [],
    ...file.startsWith(COMMON) && written.startsWith("node:") ? [`${file} imports ${written}, which a page lacks`] : [],
    ...file.startsWith(home) ? [] : [`${file} imports ${library}, which only ${home} may`],
  ];
}

function denoFaults(file: string): string[] {
  const usesDeno = file.startsWith(COMMON) && /\bDeno\.\w/.test(readFileSync(join(PROJECT, file), "utf8"));
  return usesDeno ? [`${file} uses a Deno API, which a page lacks`] : [];
}

function ringFaults(imports: ReadonlyMap<string, readonly string[]>): string[] {
  const visited = new Set<string>();
  const visit = (file: string, trail: readonly string[]): string[] => {
    if (trail.includes(file)) return [`An import ring: ${[...trail.slice(trail.indexOf(file)), file].join(" -> ")}`];
    if (visited.has(file) || !WITHOUT_RINGS.test(file)) return [];
    visited.add(file);
    return (imports.get(file) ?? []).flatMap((target) => visit(target, [...trail, file]));
  };
  return [...imports.keys()].flatMap((file) => visit(file, []));
}

export async function checkImports(entries: readonly string[]): Promise<string[]> {
  const source = entries.map((entry) => `import "${new URL(`../${entry}`, import.meta.url)}";`).join("");
  const root = await Deno.makeTempFile({ suffix: ".ts" });
  await Deno.writeTextFile(root, source);
  const args = ["info", "--json", "--config", join(PROJECT, "deno.json"), root];
  const { modules }: Graph = JSON.parse(await outputOf(Deno.execPath(), args).finally(() => Deno.remove(root)));

  const imports = new Map<string, string[]>();
  const faults = modules.flatMap(({ specifier, dependencies = [] }) => {
    const file = projectPath(specifier);
    if (file === undefined || !placeOf(file)) return [];
    imports.set(file, dependencies.flatMap(({ code, type }) => projectPath((code ?? type)?.specifier) ?? []));
    return [...denoFaults(file), ...dependencies.flatMap((one) => importFaults(file, one))];
  });
  const used = new Set(modules.map(({ specifier }) => projectPath(specifier)));
  const unused = ["server", "ui", "plugins"]
    .flatMap((folder) => readdirSync(join(PROJECT, folder), { recursive: true }).map((name) => `${folder}/${name}`))
    .map((file) => file.replaceAll(sep, "/"))
    .filter((file) => file.endsWith(".ts") && !FOR_TESTS.test(file) && !used.has(file));
  return [...faults, ...ringFaults(imports), ...unused.map((file) => `${file} is imported by nothing`)];
}
