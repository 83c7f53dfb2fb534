/** Bundles the server, with its large and rarely needed parts set apart as assets. */
import { basename, join } from "node:path";
import { BUILD_ID } from "../../server/doors/host/build_id.ts";
import { readBundle, runBundler } from "../bundler.ts";
import { patch } from "../patch.ts";
import { PROJECT } from "../project.ts";
import { loadingShared, WITHOUT_SHARED } from "./shared_modules.ts";

/**
 * Deno reads and keeps all of a file at every start, at about 2 ms and 2 MB of memory for each megabyte. Each of these
 * is bundled apart, and not read until its dynamic import is reached. They get their own copies of what they
 * import, and so must share no state or classes with the rest.
 */
const PACKED_MODULES = [
  "server/operations/replies/images/svg.ts",
  "server/operations/previews/csv_page.ts",
  "server/operations/previews/parquet_page.ts",
  "server/export/html/page.ts",
  "server/common/html/style_sheets.ts",
  "server/board/yaml_library.ts",
  "server/kernels/remote/server/ws_library.ts",
  "server/backends/jupyter/room/yjs_library.ts",
  "server/doors/mcp/stateless/mcp_server_library.ts",
];

const WITH_WASM = ["server/operations/replies/images/svg.ts"];

const BROWSER_BUILDS = [
  // Its build for Node asks the environment at every token whether to log it, which costs a quarter of its time.
  "server/board/yaml_library.ts",
  // Its build for Node loads `node:process` and a JSON Schema compiler, and neither is used.
  "server/doors/mcp/stateless/mcp_server_library.ts",
];

/** How the bundler inlines a WebAssembly file. As base64 it would compress half as well. */
const INLINED_WASM = /[\w$]+\("(AGFzbQ[\w+/=]+)"\)/g;

/** Merely naming `process` has Deno load much of its Node layer, which takes 10 ms. */
const LEZER_LOG_TEST = /typeof process<"u"&&process\.env&&[^,;]+\(process\.env\.LOG\)/g;

export const WHOLE_CODE = "whole.js";
const FRONT_LIMIT = 100_000;

export interface ServerCode {
  /** Runs once it has been through `withAssets`. */
  readonly code: string;
  /** The same for `notebench mcp` alone. It leaves other commands to `code`, at {@link WHOLE_CODE} among the assets. */
  readonly front: string;
  /** The code that is set apart, and the WebAssembly that it loads. */
  readonly modules: Map<string, Uint8Array>;
  readonly wasm: Map<string, Uint8Array>;
}

export async function bundle(entry: string, ...flags: string[]): Promise<string> {
  const output = await Deno.makeTempFile({ suffix: ".js" });
  await runBundler(...flags, "--output", output, entry);
  const code = readBundle(output);
  await Deno.remove(output);
  return code;
}

/** A single character outside ASCII would double the memory that the whole file takes. */
function asAscii(code: string): string {
  return code.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

async function bundleEntry(): Promise<string> {
  const externals = PACKED_MODULES.map((module) => `--external=*/${basename(module)}`);
  const code = await bundle(join("scripts", "packaging", "entry.ts"), ...externals);
  return patch(code, LEZER_LOG_TEST, () => "false", "keep Lezer from loading node:process");
}

/** An MCP client keeps its `notebench mcp` for hours, and that needs a fiftieth of the code. */
async function bundleFront(): Promise<string> {
  const main = Deno.readTextFileSync(join(PROJECT, "main.ts"));
  const others = [
    ...main.matchAll(/import\("\.\/server\/(doors\/cli\/\w+|doors\/host\/listen|[\w/]+\/reaper)\.ts"\)/g),
  ];
  const code = await bundle("main.ts", ...others.map(([, module]) => `--external=*/${module}.ts`));
  // The whole code reads the command line afresh, and ends the process.
  const whole = `import(BUILT_ASSETS+"/code/${WHOLE_CODE}")`;
  const front = patch(code, /import\("[^"]*\.ts"\)/g, () => whole, "leave the other commands to the whole code");
  // A command that the pattern above has missed brings most of the server with it.
  if (front.length > FRONT_LIMIT) throw new Error(`Cannot set \`notebench mcp\` apart: it has ${front.length} bytes`);
  return front;
}

export async function buildServer(): Promise<ServerCode> {
  let [code, front, ...packed] = await Promise.all([
    bundleEntry(),
    bundleFront(),
    ...PACKED_MODULES.map((module) =>
      bundle(module, ...WITHOUT_SHARED, ...BROWSER_BUILDS.includes(module) ? ["--platform=browser"] : [])
    ),
  ]);
  const [modules, wasm] = [new Map<string, Uint8Array>(), new Map<string, Uint8Array>()];
  for (const [index, module] of PACKED_MODULES.entries()) {
    const name = basename(module, ".ts");
    const parts = code.split(new RegExp(`import\\("[^"]*/${name}\\.ts"\\)`));
    if (parts.length !== 2) throw new Error(`Cannot pack "${module}": it is not imported dynamically, once`);
    code = parts.join(`notebenchPacked.load("${name}.js")`);
    let own = loadingShared(packed[index], (file) => `notebenchPacked.load("${file}","ui")`);
    if (WITH_WASM.includes(module)) {
      own = patch(own, INLINED_WASM, (_, base64) => {
        const file = `${name}-${wasm.size}.wasm`;
        wasm.set(file, Uint8Array.fromBase64(base64));
        return `await notebenchPacked.unpack("${file}")`;
      }, `take the WebAssembly out of ${name}`);
    }
    // A packed module's own address is its data, from which Node's `require` cannot be made.
    if (own.includes("import.meta")) {
      own = patch(own, "import.meta.url", () => "notebenchPacked.url", `give ${name} an address`);
    }
    modules.set(`${name}.js`, new TextEncoder().encode(own));
  }
  const finish = (text: string): string => `globalThis.BUILT_ID="${BUILD_ID}";${asAscii(text)}`;
  return { code: finish(code), front: finish(front), modules, wasm };
}

/** Tells server/system/assets.ts where the assets are: in a folder of this name beside the code, or here in base64. */
export function withAssets(code: string, assets: string | Record<string, string>): string {
  // V8 compiles a function when it is first called. A bare string would be copied, at every start, through its code cache.
  const lazily = ([name, base64]: [string, string]): string => `${JSON.stringify(name)}(){return"${base64}"}`;
  const value = typeof assets === "string"
    ? `new URL(${JSON.stringify(assets)},import.meta.url).href`
    : `{${Object.entries(assets).map(lazily).join()}}`;
  return `globalThis.BUILT_ASSETS=${value};\n${code}`;
}
