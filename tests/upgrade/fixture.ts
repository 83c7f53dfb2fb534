/**
 * What a release stored, as one JSON file that fits any folder. Paths, the names that are hashed from paths, and the
 * port stand in it as placeholders; all else is byte for byte what the release wrote.
 */
import { createHash } from "node:crypto";
import { dirname, join, relative } from "node:path";
import { filesBelow } from "../reliability/rig.ts";
import { PYTHON } from "../support/paths.ts";

export const FIXTURE = new URL("stored_by_0640d07.json", import.meta.url);

const NAMED_BY_PATH = ["", "sales.ipynb", "old format.ipynb", "gone/删除.ipynb", "typed.ipynb"];
/** What a user would miss. The rest of the data folder is caches. */
const STORED = /^(root|home\/(history|tokens|ports|python\/kernels|board_settings))/;

/** The release's rule for names is spelled out here, so that a change to the product's rule fails the test. */
function placeholders(box, port) {
  const hashes = NAMED_BY_PATH.flatMap((name) => {
    const hash = createHash("sha1").update(box.path(name)).digest("hex");
    return [[`<<sha1 of ${name || "root"}>>`, hash], [`<<short sha1 of ${name || "root"}>>`, hash.slice(0, 20)]];
  });
  return [["<<root>>", box.root], [`"<<port>>"`, `"${port}"`], [":<<port>>/", `:${port}/`], ...hashes];
}

/** A kernelspec that the user installed, and that tells its kernels apart from the default's. */
export function installKernelspec(box) {
  box.env.JUPYTER_PATH = join(box.folder, "jupyter");
  const argv = [PYTHON, "-m", "ipykernel_launcher", "-f", "{connection_file}"];
  const spec = { argv, display_name: "Chosen", language: "python", env: { WHICH_KERNEL: "chosen" } };
  box.write("../jupyter/kernels/chosen/kernel.json", spec);
}

export function pack(box, port, others) {
  const files = filesBelow(box.folder).map((path) => relative(box.folder, path)).filter((name) => STORED.test(name))
    .sort().map((name) => {
      const path = join(box.folder, name);
      const bytes = Deno.readFileSync(path);
      const content = name.endsWith(".png") ? { base64: bytes.toBase64() } : { text: Deno.readTextFileSync(path) };
      return { name, mode: (Deno.statSync(path).mode & 0o777).toString(8), ...content };
    });
  const json = JSON.stringify({ madeAt: new Date().toISOString(), ...others, files }, null, 2);
  return `${placeholders(box, port).reduce((text, [name, value]) => text.replaceAll(value, name), json)}\n`;
}

/** Lays the files out in the sandbox as if they had just been written, since history keeps some things for 30 days. */
export function unpack(box, port) {
  const json = Deno.readTextFileSync(FIXTURE);
  const { files, madeAt, ...others } = JSON.parse(
    placeholders(box, port).reduce((text, [name, value]) => text.replaceAll(name, value), json),
  );
  const moveOn = (time) => new Date(Date.parse(time) + Date.now() - Date.parse(madeAt)).toISOString();
  for (const { name, mode, text, base64 } of files) {
    const path = join(box.folder, name);
    Deno.mkdirSync(dirname(path), { recursive: true });
    const options = { mode: parseInt(mode, 8) };
    if (base64) Deno.writeFileSync(path, Uint8Array.fromBase64(base64), options);
    else Deno.writeTextFileSync(path, text.replace(/(?<="time":")[^"]+/g, moveOn), options);
  }
  return others;
}
