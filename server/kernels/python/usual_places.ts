/**
 * Where installers put Python and uv. A client that was started from the Dock or a desktop menu has read no shell
 * profile, so its PATH has none of these, and Windows' installers leave PATH alone.
 */
import { basename, isAbsolute, join } from "node:path";
import { isFolder, namesIn } from "../../files/lenient.ts";
import { homeFolder, under } from "./platform.ts";
import type { Env } from "./request.ts";

export interface Machine {
  readonly os: string;
  /** The top of the file system. */
  readonly top: string;
}

const THIS_MACHINE: Machine = { os: Deno.build.os, top: "/" };
const CONDAS = ["miniforge3", "mambaforge", "miniconda3", "anaconda3"];
/** On Apple's processors, and on Intel's. */
const HOMEBREWS = ["opt/homebrew", "usr/local"];

const within = (folders: string[], ...names: string[]): string[] =>
  folders.flatMap((folder) => names.map((name) => join(folder, name)));

/** The subfolders that the pattern matches, the one with the highest version in its name first. */
function newestIn(folders: string[], pattern: RegExp): string[] {
  return folders.flatMap((folder) => within([folder], ...namesIn(folder).filter((name) => pattern.test(name))))
    .sort((a, b) => basename(b).localeCompare(basename(a), "en", { numeric: true }));
}

/** A variable that moves a folder takes the place of its default. */
const chosenOr = (chosen: string | undefined, usual: string[]): string[] => chosen ? [chosen] : usual;

function onWindows(env: Env, home: string[]): string[] {
  const installations = [...under(env.LOCALAPPDATA, "Programs", "Python"), ...under(env.PROGRAMFILES)];
  return [
    ...within([...home, ...under(env.LOCALAPPDATA)], ...CONDAS),
    ...newestIn(installations, /^Python3\d+$/),
    // Python's install manager.
    ...newestIn(under(env.LOCALAPPDATA, "Python"), /^pythoncore-3\./),
    ...within(home, ".local/bin"),
    ...newestIn(chosenOr(env.UV_PYTHON_INSTALL_DIR, under(env.APPDATA, "uv", "python")), /^cpython-3\./),
  ];
}

function onMacos(home: string[], top: string): string[] {
  const homebrews = within([top], ...HOMEBREWS);
  const casks = within(within(homebrews, "Caskroom"), "miniforge/base", "miniconda/base");
  return [
    ...within([...within([...within(home, "opt"), join(top, "opt"), ...homebrews], ...CONDAS), ...casks], "bin"),
    ...within(homebrews, "bin"),
    ...within(newestIn(within(homebrews, "opt"), /^python@3\.\d+$/), "libexec/bin"),
    ...within(newestIn([join(top, "Library/Frameworks/Python.framework/Versions")], /^3\.\d+$/), "bin"),
  ];
}

/** /usr/bin/python3 runs the Python in one of these. Without them it opens a dialog that offers to install them. */
function developerTools(env: Env, top: string): string[] {
  const usual = ["var/db/xcode_select_link", "Applications/Xcode.app/Contents/Developer"];
  return within(chosenOr(env.DEVELOPER_DIR, within([top], ...usual, "Library/Developer/CommandLineTools")), "usr/bin");
}

function onUnix(env: Env, home: string[], { os, top }: Machine): string[] {
  const pyenv = chosenOr(env.PYENV_ROOT, within(home, ".pyenv"));
  const data = chosenOr(env.XDG_DATA_HOME, within(home, ".local/share"));
  return [
    ...within(pyenv, "shims"),
    ...within(within(home, ...CONDAS), "bin"),
    ...os === "darwin" ? onMacos(home, top) : [],
    ...within(home, ".local/bin", ".cargo/bin"),
    ...within(newestIn(chosenOr(env.UV_PYTHON_INSTALL_DIR, within(data, "uv/python")), /^cpython-3\./), "bin"),
    ...within(newestIn(within(pyenv, "versions"), /^3\.\d+\.\d+$/), "bin"),
    ...os === "darwin" ? developerTools(env, top) : [],
  ];
}

/** The folders of programs that exist, roughly in the order in which their installers put them on a shell's PATH. */
export function usualFolders(env: Env, machine: Machine = THIS_MACHINE): string[] {
  const home = under(homeFolder(env));
  const folders = machine.os === "windows" ? onWindows(env, home) : onUnix(env, home, machine);
  return folders.filter((folder) => isAbsolute(folder) && isFolder(folder));
}
