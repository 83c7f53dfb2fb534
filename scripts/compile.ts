/** `deno task compile`: makes dist/notebench, the bundle and Deno's runtime in one executable. */
import { join } from "node:path";
import { build } from "./build.ts";
import { BUNDLE, DIST, EXE } from "./packaging/files.ts";
import { writeLicences } from "./packaging/licences.ts";

export const EXECUTABLE: string = join(DIST, `notebench${EXE}`);

/** Where Deno gets its runtime from. */
const RUNTIME_SITE = "https://dl.deno.land";
const PROBE_AFTER_MS = 10_000;
const PROBE_TIMEOUT_MS = 5000;

export const NO_RUNTIME = `Cannot make a single executable: Deno's runtime cannot be downloaded from ${RUNTIME_SITE}.`;

/** Given a wrong runtime in DENORT_BIN, Deno reports success and makes a program that is not notebench. */
async function checkExecutable(): Promise<void> {
  const { stdout } = await new Deno.Command(EXECUTABLE, { args: ["--version"], stderr: "inherit" }).output();
  if (new TextDecoder().decode(stdout).startsWith("notebench ")) return;
  await Deno.remove(EXECUTABLE);
  throw new Error("The compiled executable does not start notebench. If DENORT_BIN is set, unset it");
}

/** Compiles the bundle that is there. Gives false if the runtime cannot be downloaded, and throws on other failures. */
export async function compile(): Promise<boolean> {
  const giveUp = new AbortController();
  // Behind a firewall that drops packets, Deno would wait for minutes. A slow download still answers this.
  const probe = setTimeout(() => {
    fetch(RUNTIME_SITE, { method: "HEAD", signal: AbortSignal.timeout(PROBE_TIMEOUT_MS) }).catch(() => giveUp.abort());
  }, PROBE_AFTER_MS);
  const { success, stderr } = await new Deno.Command(Deno.execPath(), {
    args: ["compile", "-A", "--no-check", "--no-config", "--output", EXECUTABLE, BUNDLE],
    signal: giveUp.signal,
  }).output();
  clearTimeout(probe);
  if (success) {
    await checkExecutable();
    return true;
  }
  const complaint = new TextDecoder().decode(stderr);
  if (giveUp.signal.aborted || complaint.includes("Setting up base binary")) return false;
  throw new Error(`Cannot compile "${BUNDLE}": ${complaint}`);
}

if (import.meta.main) {
  await build();
  if (!await compile()) {
    console.error(`${NO_RUNTIME}\n\`deno task install\` works without it, and so does \`deno run -A ${BUNDLE}\`.`);
    Deno.exit(1);
  }
  await writeLicences(DIST);
  console.log(`Made ${EXECUTABLE}`);
}
