/** Wine 10 with its libraries, unpacked from Debian 13 into a folder that serves as root directory. */
import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { installOnce } from "../project.ts";
import { outputOf, run } from "../run.ts";

/** Debian 12's Wine 8 cannot load Deno. Debian keeps only a release's latest packages, so the rest cannot be pinned. */
const RELEASE = "trixie";
/** libc-bin has the locale without which Wine knows no file names outside ASCII. */
const PACKAGES = ["wine64=10.*", "wine=10.*", "busybox", "libc-bin"];
const KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg";

/** Where this machine gets its own release of Debian from. */
async function debianSource(): Promise<string> {
  const [, codename] = /^VERSION_CODENAME=(\w+)/m.exec(readFileSync("/etc/os-release", "utf8")) ?? [];
  const query = ["indextargets", "--no-release-info", "--format", "$(REPO_URI)", `Release: ${codename}`];
  const [source] = (await outputOf("apt-get", [...query, "Component: main"])).split("\n");
  if (!source) throw new Error(`Cannot get Wine: apt has no source for the release "${codename}"`);
  return source;
}

/** Gives the packages' files. apt gets a state of its own, so nothing changes on this machine. */
async function download(state: string): Promise<string[]> {
  for (const folder of ["lists", "archives"]) mkdirSync(join(state, folder, "partial"), { recursive: true });
  writeFileSync(join(state, "status"), "");
  writeFileSync(join(state, "sources.list"), `deb [signed-by=${KEYRING}] ${await debianSource()} ${RELEASE} main\n`);
  const settings = [
    `Dir::State "${state}"; Dir::State::Status "${state}/status"; Dir::Cache "${state}";`,
    `Dir::Etc::SourceList "${state}/sources.list"; Dir::Etc::SourceParts "-";`,
    'Acquire::Retries "5"; Acquire::Languages "none"; APT::Update::Error-Mode "any"; APT::Sandbox::User "root";',
    // The machine's hooks would act on its own state.
    "#clear APT::Update::Post-Invoke;",
    "#clear APT::Update::Post-Invoke-Success;",
  ];
  writeFileSync(join(state, "apt.conf"), `${settings.join("\n")}\n`);
  const apt = (...args: string[]) => run("apt-get", ["-qq", "--config-file", join(state, "apt.conf"), ...args]);
  await apt("update");
  await apt("install", "--download-only", "--no-install-recommends", ...PACKAGES);
  const archives = join(state, "archives");
  return readdirSync(archives).filter((name) => name.endsWith(".deb")).map((name) => join(archives, name));
}

/** What libwine's own installation script does. */
function adoptZlib(root: string): void {
  const library = readFileSync(join(root, "usr/x86_64-w64-mingw32/lib/zlib1.dll"));
  library.write("Wine builtin DLL\0", 64);
  writeFileSync(join(root, "usr/lib/x86_64-linux-gnu/wine/x86_64-windows/zlib1.dll"), library);
}

export function ensureDebianRoot(root: string): Promise<void> {
  return installOnce(root, [RELEASE, ...PACKAGES].join(), async () => {
    console.error("Unpacking Wine");
    rmSync(root, { recursive: true, force: true });
    const state = join(root, "apt");
    for (const file of await download(state)) await run("dpkg-deb", ["--extract", file, root]);
    rmSync(state, { recursive: true });
    for (const name of ["bin", "lib", "lib64"]) symlinkSync(join("usr", name), join(root, name));
    for (const name of ["dev", "proc", "tmp"]) mkdirSync(join(root, name), { recursive: true });
    adoptZlib(root);
  });
}
