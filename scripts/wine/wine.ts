/** Runs a Windows program under the Wine of debian_root.ts, with no network but loopback. */
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { cachePath, installOnce } from "../project.ts";
import { run } from "../run.ts";

export const WINE_ROOT: string = cachePath("wine", "root");
const PREFIX = "/wine";

/** Where this machine has a file of the drive C:. */
export function onDrive(...parts: string[]): string {
  return join(WINE_ROOT, PREFIX, "drive_c", ...parts);
}

const WINE_ENV = {
  PATH: "/usr/lib/wine:/usr/bin:/usr/sbin:/bin:/sbin",
  HOME: "/tmp",
  XDG_RUNTIME_DIR: "/tmp",
  USER: "user",
  LANG: "C.UTF-8",
  WINEPREFIX: PREFIX,
  WINESERVER: "/usr/lib/wine/wineserver64",
  WINEDEBUG: "-all",
  // Otherwise Wine offers to download .NET and a browser engine.
  WINEDLLOVERRIDES: "mscoree,mshtml,winemenubuilder.exe=",
};

const REGISTRY = [
  // NumPy needs functions that Wine's C library lacks, and Microsoft's comes with Python.
  [String.raw`HKCU\Software\Wine\DllOverrides`, "ucrtbase", "native,builtin"],
  // A crash ends its process, with no debugger.
  [String.raw`HKLM\Software\Microsoft\Windows NT\CurrentVersion\AeDebug`, "Debugger", "none"],
];

/** Its arguments are the root, pairs of a folder and where to mount it, `--`, and the command to run in that root. */
const ENTER_ROOT = `root=$1; shift
mount --rbind /dev "$root/dev"; mount -t proc proc "$root/proc"; mount -t tmpfs tmpfs "$root/tmp"
while [ "$1" != -- ]; do mkdir -p "$2"; mount --bind "$1" "$2"; shift 2; done; shift
exec chroot "$root" "$@"`;

/** Wine's server writes the registry as it ends. Whatever is left after that ends with the namespace. */
const RUN_PROGRAM = `busybox ip link set lo up && cd "$1" || exit; shift
wine64 "$@"; status=$?
wineserver64 --kill; busybox timeout 30 wineserver64 --wait; exit $status`;

export interface WineOptions {
  /** A folder of the drive C:, as its parts. */
  readonly cwd?: readonly string[];
  readonly env?: Record<string, string>;
  /** Folders of this machine, each with the path from `onDrive` at which it is to show. */
  readonly mounts?: readonly (readonly [from: string, to: string])[];
}

export function runInWine(command: readonly string[], { cwd = [], env, mounts = [] }: WineOptions = {}): Promise<void> {
  const namespaces = ["--map-root-user", "--mount", "--net", "--pid", "--kill-child"];
  const outside = ["sh", "-ec", ENTER_ROOT, "sh", WINE_ROOT, ...mounts.flat(), "--"];
  const inside = ["busybox", "sh", "-c", RUN_PROGRAM, "sh", join(PREFIX, "drive_c", ...cwd), ...command];
  const options = { env: { ...WINE_ENV, ...env }, clearEnv: true, stdin: "null" } as const;
  return run("unshare", [...namespaces, ...outside, ...inside], options);
}

export function ensureWinePrefix(): Promise<void> {
  mkdirSync(onDrive(), { recursive: true });
  return installOnce(join(WINE_ROOT, PREFIX), JSON.stringify(REGISTRY), async () => {
    for (const [key, name, value] of REGISTRY) await runInWine(["reg", "add", key, "/v", name, "/d", value, "/f"]);
  });
}
