/** Builds the panel's files, which the host serves under /assets/. */
import { basename, join } from "node:path";
import { readBundle, runBundler } from "./bundler.ts";
import { loadingShared, SHARED_MODULES, WITHOUT_SHARED } from "./packaging/shared_modules.ts";
import { patch } from "./patch.ts";
import { PROJECT } from "./project.ts";

function filesIn(folder: string): string[] {
  return [...Deno.readDirSync(folder)].filter(({ name }) => !name.startsWith(".")).map(({ name }) =>
    join(folder, name)
  );
}

/** The page, asking at once for the chunks that its script imports, which it would otherwise find one trip later. */
function withPreloads(files: Map<string, Uint8Array>): Uint8Array<ArrayBuffer> {
  const text = (name: string): string => new TextDecoder().decode(files.get(name));
  const links = [...text("page.js").matchAll(/(?:from|import)"\.\/([\w-]+\.js)"/g)]
    .map(([, chunk]) => `<link rel="modulepreload" href="assets/${chunk}">`);
  if (links.length === 0) throw new Error("Cannot preload the page's chunks: no import of one was found in page.js");
  const page = patch(text("index.html"), "</head>", (end) => links.join("") + end, "preload the page's chunks");
  return new TextEncoder().encode(page);
}

/** The frames that get a twin, `frame_NAME_online.html`, for a notebook that the person has allowed the network. */
const MAY_GO_ONLINE = ["html", "plotly", "vega"];

/** A chart may then fetch data and tiles, but no script. An output's own page may load anything. */
function withNetwork(page: Uint8Array, isChart: boolean): Uint8Array<ArrayBuffer> {
  const widened = isChart ? ["img", "connect"] : ["img", "connect", "script", "style", "font", "media", "frame"];
  const text = patch(new TextDecoder().decode(page), /default-src 'none';[^"]*/g, (policy) => {
    const directives = new Map(policy.split("; ").map((directive) => [directive.split(" ")[0], directive]));
    for (const name of widened.map((kind) => `${kind}-src`)) {
      directives.set(name, `${directives.get(name) ?? name} http: https:${name === "connect-src" ? " ws: wss:" : ""}`);
    }
    return [...directives.values()].join("; ");
  }, "open a frame to the network");
  return new TextEncoder().encode(text);
}

/**
 * Each file of ui/entries becomes an ES module, with shared and lazy code in chunks beside it. Each of ui/frames becomes
 * one classic script, for a sandboxed frame. Those of ui/static are taken as they are.
 */
export async function buildUi(): Promise<Map<string, Uint8Array>> {
  const [entries, frames, statics] = ["entries", "frames", "static"].map((name) => filesIn(join(PROJECT, "ui", name)));
  const folder = await Deno.makeTempDir();
  const bundle = (...args: string[]): Promise<void> => runBundler("--platform", "browser", ...args);
  await Promise.all([
    bundle("--code-splitting", ...WITHOUT_SHARED, "--outdir", folder, ...entries),
    ...SHARED_MODULES.map(({ source, file, unused }) =>
      bundle(...unused.map((name) => `--external=${name}`), "--output", join(folder, file), source)
    ),
    ...frames.map((frame) =>
      bundle("--format", "iife", ...WITHOUT_SHARED, "--output", join(folder, `${basename(frame, ".ts")}.js`), frame)
    ),
  ]);
  const files = new Map(statics.map((path) => [basename(path), Deno.readFileSync(path)]));
  for (const path of filesIn(folder)) {
    // A chat's card can fetch nothing. ui/frames/card.ts defines what it has in place of `import`.
    const isCard = basename(path) === "card.js";
    const code = loadingShared(
      readBundle(path),
      (file) => isCard ? `importFromServer("${file}")` : `import("./${file}")`,
    );
    const shared = SHARED_MODULES.find(({ file }) => file === basename(path));
    files.set(basename(path), new TextEncoder().encode(shared?.mend(code) ?? code));
  }
  files.set("index.html", withPreloads(files));
  for (const name of MAY_GO_ONLINE) {
    files.set(`frame_${name}_online.html`, withNetwork(files.get(`frame_${name}.html`)!, name !== "html"));
  }
  await Deno.remove(folder, { recursive: true });
  return files;
}
