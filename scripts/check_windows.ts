/**
 * `deno task test:windows [--short | FILES]`: runs tests under Wine, on Deno's Windows binary and a Windows Python.
 * The tests themselves run there too, in a copy of this checkout.
 */
import { cpSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "./build.ts";
import { cachePath, PROJECT } from "./project.ts";
import { outputOf } from "./run.ts";
import { TEST_ENVIRONMENTS } from "./test_pythons.ts";
import { ensureDebianRoot } from "./wine/debian_root.ts";
import { ensureDeno, ensurePython, ensureTestPython, ENVIRONMENTS } from "./wine/programs.ts";
import { ensureWinePrefix, onDrive, runInWine, WINE_ROOT } from "./wine/wine.ts";

/** Users' folders have spaces in their names. */
const CHECKOUT = "my checkout";
const DENO = "C:\\deno\\deno.exe";
const SHORT_PASS = [
  "tests/windows/system_check.ts",
  "tests/windows/features_check.ts",
  "tests/blackbox/spelling_test.ts",
];
const ALL = ["tests/blackbox", ...SHORT_PASS, "tests/windows/files_check.ts", "tests/windows/install_check.ts"];
/** The test of TLS makes its certificate with the program that comes with Python. */
const OPENSSL = { WINEPATH: "C:\\python\\Library\\bin", OPENSSL_CONF: "nul" };

async function setUp(environments: string[]): Promise<void> {
  await ensureDebianRoot(WINE_ROOT);
  await ensureWinePrefix();
  await Promise.all([ensureDeno(), ensurePython()]);
  for (const name of environments) await ensureTestPython(name);
}

async function copyCheckout(): Promise<string> {
  const copy = await Deno.makeTempDir({ prefix: "notebench-wine-" });
  addEventListener("unload", () => rmSync(copy, { recursive: true }));
  const listed = await outputOf("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  for (const name of [...listed.split("\0").slice(0, -1), "dist/notebench.js"]) {
    if (existsSync(join(PROJECT, name))) cpSync(join(PROJECT, name), join(copy, name));
  }
  return copy;
}

async function test(args: string[], env: Record<string, string> = {}): Promise<void> {
  const { npmCache } = JSON.parse(await outputOf(Deno.execPath(), ["info", "--json"]));
  const preload = "./tests/binary/leave_out.ts";
  await runInWine([DENO, "test", "-A", "--no-check", "--parallel", "--preload", preload, ...args], {
    cwd: [CHECKOUT],
    env: {
      NO_COLOR: "1",
      DENO_NO_UPDATE_CHECK: "1",
      DENO_DIR: "C:\\deno\\cache",
      // Deno keeps packages under their registry's name.
      NPM_CONFIG_REGISTRY: (await outputOf("npm", ["config", "get", "registry"])).trim(),
      NOTEBENCH_COMMAND: JSON.stringify([DENO, "run", "-A", "--no-config", `C:\\${CHECKOUT}\\dist\\notebench.js`]),
      NOTEBENCH_TARGET: "wine",
      ...env,
    },
    mounts: [
      [await copyCheckout(), onDrive(CHECKOUT)],
      [onDrive(ENVIRONMENTS), onDrive(CHECKOUT, ".cache")],
      // The installer builds once more, and would take many minutes to compress what this build has just compressed.
      [cachePath("brotli"), onDrive(CHECKOUT, ".cache", "brotli")],
      [npmCache, onDrive("deno", "cache", "npm")],
    ],
  });
}

const isShort = Deno.args[0] === "--short";
await Promise.all([setUp(isShort ? ["python"] : Object.keys(TEST_ENVIRONMENTS)), build()]);
await (isShort ? test(SHORT_PASS) : test(Deno.args.length > 0 ? Deno.args : ALL, OPENSSL));
