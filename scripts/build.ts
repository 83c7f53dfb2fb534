/** Makes dist/notebench.js: the whole product in one file. */
import { basename, join } from "node:path";
import { brotliCompressSync } from "node:zlib";
import { PROJECT } from "./python_env.ts";
import { run } from "./run.ts";

/**
 * Deno reads and keeps all of a file at every start, at about 2 ms and 2 MB of memory for each megabyte. These modules
 * are large and rarely needed, so each is bundled apart and carried compressed until its dynamic import is reached.
 * They get their own copies of what they import, and so must share no state or classes with the rest.
 */
const PACKED_MODULES = ["server/present/outputs/svg.ts", "server/export/html/page.ts"];

/** Minifying also keeps the paths of this machine's package cache out of the result. */
async function bundle(entry: string, ...flags: string[]): Promise<string> {
  const output = await Deno.makeTempFile({ suffix: ".js" });
  await run(Deno.execPath(), ["bundle", "--quiet", "--minify", ...flags, "--output", output, entry], { cwd: PROJECT });
  const code = await Deno.readTextFile(output);
  await Deno.remove(output);
  return code;
}

/** This goes into the bundle as source text, so it may use only its argument and globals. */
async function importPacked(base64: string): Promise<unknown> {
  const code = new Blob([Uint8Array.fromBase64(base64)]).stream().pipeThrough(new DecompressionStream("brotli"));
  return import(URL.createObjectURL(new Blob([await new Response(code).text()], { type: "text/javascript" })));
}

async function embed(code: string, module: string): Promise<string> {
  const name = basename(module, ".ts");
  const packed = new Uint8Array(brotliCompressSync(await bundle(module))).toBase64();
  const parts = code.split(new RegExp(`import\\("[^"]*/${name}\\.ts"\\)`));
  if (parts.length !== 2) throw new Error(`Cannot pack "${module}": it is not imported dynamically, once`);
  return parts.join(`(globalThis[Symbol.for("notebench ${name}")]??=(${importPacked})("${packed}"))`);
}

/** A single character outside ASCII would double the memory that the whole file takes. */
function asAscii(code: string): string {
  return code.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

let code = await bundle("main.ts", ...PACKED_MODULES.map((module) => `--external=*/${basename(module)}`));
for (const module of PACKED_MODULES) code = await embed(code, module);
await Deno.mkdir(join(PROJECT, "dist"), { recursive: true });
await Deno.writeTextFile(join(PROJECT, "dist", "notebench.js"), asAscii(code));
