/** Runs inside the bundle, where the build has put calls to these in place of the imports that it packed. */
import { type Asset, moduleAddress, unpackAsset } from "../../server/system/assets.ts";

const loaded = new Map<string, Promise<unknown>>();

function unpack(file: string, group = "modules"): Promise<Asset> {
  return unpackAsset(`${group}/${file}`);
}

async function importModule(file: string, group?: string): Promise<unknown> {
  // From within node_modules, Deno refuses to import a blob: address.
  const address = moduleAddress(file) ?? `data:text/javascript;base64,${(await unpack(file, group)).toBase64()}`;
  return import(address);
}

function load(file: string, group?: string): Promise<unknown> {
  const module = loaded.get(file) ?? importModule(file, group);
  loaded.set(file, module);
  return module;
}

Object.assign(globalThis, { notebenchPacked: { load, unpack, url: import.meta.url } });
