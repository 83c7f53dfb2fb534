/** `deno task install [--root DIR]`: puts `notebench` in DIR/bin, and what it needs in DIR/lib/notebench. */
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, renameSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { build } from "./build.ts";
import { compile, EXECUTABLE, NO_RUNTIME } from "./compile.ts";
import { EXE, fillFolder, replaceFile, SPLIT } from "./packaging/files.ts";
import { writeLicences } from "./packaging/licences.ts";
import { withAssets } from "./packaging/server_code.ts";
import { WINDOWS } from "./project.ts";
import { run } from "./run.ts";

const ASSET_FOLDER = /assets-[0-9a-f]{12}/;

function defaultRoot(): string {
  if (!WINDOWS) return join(homedir(), ".local");
  return join(Deno.env.get("LOCALAPPDATA") || join(homedir(), "AppData", "Local"), "Programs", "notebench");
}

/** The program at `to` may be running. */
function placeProgram(from: string, to: string): void {
  const program = readFileSync(from);
  if (existsSync(to) && program.equals(readFileSync(to))) return;
  if (WINDOWS && existsSync(to)) {
    // Windows lets a running program be renamed, but not replaced or removed.
    const retired = `${to}.${Deno.pid}.old`;
    renameSync(to, retired);
    Deno.remove(retired).catch(() => {});
  }
  replaceFile(to, program, 0o755);
}

/**
 * The code keeps its path, because clients' entries name it. Each build's assets get a folder of their own, and those
 * of the build before are kept, because a host that is running reads them as it needs them.
 */
function placeCode(code: string, library: string): string {
  const groups = readdirSync(join(SPLIT, "assets")).sort().map((group) => {
    const folder = join(SPLIT, "assets", group);
    const names = readdirSync(folder).filter((name) => !name.startsWith(".")).sort();
    return { group, files: new Map(names.map((name) => [name, readFileSync(join(folder, name))])) };
  });
  const hash = createHash("sha256");
  for (const { files } of groups) for (const [name, content] of files) hash.update(name).update(content);
  const assets = `assets-${hash.digest("hex").slice(0, 12)}`;
  for (const { group, files } of groups) fillFolder(join(library, assets, group), files);

  const program = join(library, "notebench.js");
  const before = existsSync(program) ? ASSET_FOLDER.exec(readFileSync(program, "utf8"))?.[0] : undefined;
  replaceFile(program, withAssets(code, assets));
  if (before === assets) return program;
  for (const name of readdirSync(library)) {
    if (ASSET_FOLDER.test(name) && name !== assets && name !== before) rmSync(join(library, name), { recursive: true });
  }
  return program;
}

function launcher(deno: string, program: string): string {
  if (WINDOWS) {
    const library = String.raw`%~dp0..\lib\notebench`;
    const start = `@"${library}\\deno.exe" run -A --no-config "${library}\\notebench.js" %*`;
    return ["@setlocal", "@set DENO_NO_UPDATE_CHECK=1", start, ""].join("\r\n");
  }
  const quote = (word: string): string => `'${word.replaceAll("'", String.raw`'\''`)}'`;
  return `#!/bin/sh\nDENO_NO_UPDATE_CHECK=1 exec ${quote(deno)} run -A --no-config ${quote(program)} "$@"\n`;
}

function isOnPath(folder: string): boolean {
  const searched = (Deno.env.get("PATH") ?? "").split(delimiter).filter((entry) => existsSync(entry));
  return searched.some((entry) => realpathSync(entry) === realpathSync(folder));
}

async function install(root: string): Promise<void> {
  const [bin, library] = [join(root, "bin"), join(root, "lib", "notebench")];
  for (const folder of [bin, library]) mkdirSync(folder, { recursive: true });
  const [executable, script] = [join(bin, `notebench${EXE}`), join(bin, WINDOWS ? "notebench.cmd" : "notebench")];
  const isUpdate = existsSync(executable) || existsSync(script);
  console.log("Building notebench");
  const code = await build();
  await writeLicences(library);
  const isCompiled = await compile();
  if (isCompiled) placeProgram(EXECUTABLE, executable);
  else console.log(`${NO_RUNTIME}\nInstalling the bundle with a copy of Deno instead, which works the same.`);
  // Entries that `notebench config` printed for an earlier installation go on using these, so they are kept current.
  const deno = join(library, `deno${EXE}`);
  if (!isCompiled || existsSync(deno)) {
    placeProgram(Deno.execPath(), deno);
    const program = placeCode(code, library);
    if (!isCompiled) replaceFile(script, launcher(deno, program), 0o755);
  }
  // Windows would prefer an older executable to the script.
  if (WINDOWS) rmSync(isCompiled ? script : executable, { force: true });

  const command = isCompiled ? executable : script;
  await run(command, ["--version"]);
  console.log(`Installed ${command}`);
  if (isUpdate) console.log("A host that is running keeps its kernels, and the old code, until `notebench stop`.");
  if (!isOnPath(bin)) console.log(`${bin} is not on PATH. Add it, or call notebench by its full path.`);
}

try {
  const { values: { root = defaultRoot() } } = parseArgs({ options: { root: { type: "string" } } });
  // A task runs in the project's folder, wherever it was called from.
  await install(resolve(Deno.env.get("INIT_CWD") ?? ".", root));
} catch (error) {
  console.error(`Cannot install: ${(error as Error).message}\nUsage: deno task install [--root DIR]`);
  Deno.exit(1);
}
