/** The large files that the build sets apart from the code, each compressed with brotli. */
import { join } from "node:path";

export type Asset = Uint8Array<ArrayBuffer>;

/** The build defines this: the assets in base64 for the single file, or the name of the folder beside the code. */
declare const BUILT_ASSETS: Readonly<Record<string, () => string>> | string | undefined;

const built = typeof BUILT_ASSETS === "undefined" ? "../../dist/split/assets" : BUILT_ASSETS;
const ASSET_NAME = /^(ui|modules)\/(\w[\w.-]{0,200})$/;

/** The compressed bytes of an asset such as `ui/page.js`. NOTEBENCH_ASSETS names a folder to take `ui/` from instead. */
export async function readAsset(name: string): Promise<Asset | undefined> {
  const [, group, file] = ASSET_NAME.exec(name) ?? [];
  if (!file) return undefined;
  const uiFolder = group === "ui" && Deno.env.get("NOTEBENCH_ASSETS");
  if (uiFolder) return await readIfThere(join(uiFolder, file));
  if (typeof built === "string") return await readIfThere(new URL(`${built}/${name}`, import.meta.url));
  return name in built ? Uint8Array.fromBase64(built[name]()) : undefined;
}

/** An asset as it was before the build compressed it. Throws if it is not there. */
export async function unpackAsset(name: string): Promise<Asset> {
  const packed = await readAsset(name);
  if (!packed) {
    throw new Error(`Cannot load "${name}": install notebench again, or from source run \`deno task build\``);
  }
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("brotli"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

export async function readAssetText(name: string): Promise<string> {
  return new TextDecoder().decode(await unpackAsset(name));
}

/** Where the assets lie beside the code, the address of one of its modules, which is not compressed. */
export function moduleAddress(file: string): string | undefined {
  return typeof built === "string" ? `${built}/code/${file}` : undefined;
}

async function readIfThere(path: string | URL): Promise<Asset | undefined> {
  try {
    return await Deno.readFile(path);
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return undefined;
    throw error;
  }
}
