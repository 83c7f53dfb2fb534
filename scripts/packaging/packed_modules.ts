/** Runs inside the bundle, where the build has put calls to these in place of the imports that it packed. */
import { type Asset, readAsset } from "../../server/assets.ts";

const loaded = new Map<string, Promise<unknown>>();

async function unpack(file: string): Promise<Asset> {
  const packed = await readAsset(`modules/${file}`);
  if (!packed) throw new Error(`Cannot load "${file}": the installation is incomplete. Install notebench again`);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("brotli"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

function load(file: string): Promise<unknown> {
  // From within node_modules, Deno refuses to import a blob: address.
  const module = loaded.get(file) ??
    unpack(file).then((code) => import(`data:text/javascript;base64,${code.toBase64()}`));
  loaded.set(file, module);
  return module;
}

Object.assign(globalThis, { notebenchPacked: { load, unpack, url: import.meta.url } });
