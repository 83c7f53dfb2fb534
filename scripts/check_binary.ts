/**
 * `deno task test:binary`: lints the workflow, and runs the core of the black-box suite on a real single file. That file
 * is compiled by Deno 1.41.0, which needs no download of a runtime, and is for this test only.
 * `--executable FILE` tests that file instead, with all that can run on this system.
 */
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { LEFT_OUT, type Target } from "../tests/binary/left_out.ts";
import { build } from "./build.ts";
import { ensureCondaPackages } from "./conda.ts";
import { BUNDLE, replaceFile } from "./packaging/files.ts";
import { bundle } from "./packaging/server_code.ts";
import { cachePath, PROJECT, WINDOWS } from "./project.ts";
import { run } from "./run.ts";
import { ensureTestPythons } from "./test_pythons.ts";

const SUITE = join(PROJECT, "tests", "blackbox");
const CORE = ["cli", "editing", "history", "host", "protocol", "reading", "running"]
  .map((topic) => join(SUITE, `${topic}_test.ts`));
const TOOLS = ["deno=1.41.0", "esbuild=0.28.0", "actionlint=1.7.12", "shellcheck=0.11.0"];
const TOOLS_FOLDER = cachePath("conda-binary");

const tool = (name: string): string => join(TOOLS_FOLDER, "bin", name);

async function compileWithOldDeno(): Promise<string> {
  await build();
  const folder = cachePath("binary");
  replaceFile(join(folder, "polyfills.js"), await bundle(join("tests", "binary", "polyfills", "mod.js")));
  // Syntax cannot be polyfilled.
  const lowering = ["--log-level=error", "--supported:using=false", `--outfile=${join(folder, "product.js")}`];
  await run(tool("esbuild"), [...lowering, BUNDLE]);
  replaceFile(join(folder, "main.js"), 'import "./polyfills.js";\nimport "./product.js";\n');
  const features = ["--unstable-ffi", "--unstable-fs", "--v8-flags=--harmony-iterator-helpers,--harmony-set-methods"];
  const flags = ["--quiet", "-A", "--no-check", "--no-config", "--no-lock", ...features];
  await run(tool("deno"), ["compile", ...flags, "--output", "notebench", "main.js"], {
    cwd: folder,
    env: { DENORT_BIN: tool("deno"), DENO_DIR: join(folder, "cache"), DENO_NO_UPDATE_CHECK: "1" },
  });
  for (const source of ["polyfills.js", "product.js", "main.js"]) await Deno.remove(join(folder, source));
  return join(folder, "notebench");
}

/** A test that was renamed would otherwise come back unnoticed, and fail on a system that nobody here runs. */
function checkLeftOutNames(): void {
  const suite = readdirSync(SUITE).map((name) => readFileSync(join(SUITE, name), "utf8")).join("");
  // A test that is made in a loop has its case after a colon.
  const gone = Object.values(LEFT_OUT).flatMap(Object.keys)
    .filter((start) => !start.split(": ").every((part) => suite.includes(part)));
  if (gone.length > 0) throw new Error(`tests/binary/left_out.ts names tests that do not exist: ${gone.join("; ")}`);
}

async function test(executable: string, target: Target, files: string[]): Promise<void> {
  await ensureTestPythons();
  const preload = join(PROJECT, "tests", "binary", "leave_out.ts");
  await run(Deno.execPath(), ["test", "-A", "--no-check", "--parallel", "--preload", preload, ...files], {
    env: { NOTEBENCH_COMMAND: JSON.stringify([executable]), NOTEBENCH_TARGET: target },
  });
}

const { values: { executable } } = parseArgs({ options: { executable: { type: "string" } } });
checkLeftOutNames();
if (executable) {
  await test(resolve(executable), Deno.build.os as Target, WINDOWS ? CORE : [SUITE]);
} else if (Deno.build.os === "linux") {
  await ensureCondaPackages(TOOLS_FOLDER, TOOLS);
  await run(tool("actionlint"), ["-shellcheck", tool("shellcheck")], { cwd: PROJECT });
  await test(await compileWithOldDeno(), "deno-1.41", CORE);
} else {
  console.error(
    "The polyfills for Deno 1.41 need Linux. Run `deno task compile`, and name its file with --executable.",
  );
  Deno.exit(1);
}
