/** Packs the VS Code extension. Run by itself, it does so without building the server again. */
import { Buffer } from "node:buffer";
import { cpSync, createWriteStream, readdirSync, renameSync } from "node:fs";
import { extname, join, relative, sep } from "node:path";
import process from "node:process";
import { pipeline } from "node:stream/promises";
// @ts-types="@types/yazl"
import { ZipFile } from "yazl";
import { VERSION } from "../../server/common/version.ts";
import manifest from "../../plugins/vscode/manifest.json" with { type: "json" };
import { PROJECT } from "../project.ts";
import { DIST, EXE, replaceFile, SPLIT } from "./files.ts";
import { writeLicences } from "./licences.ts";
import { bundle } from "./server_code.ts";
import { pluginReadme } from "./readme.ts";

export const VSIX: string = join(DIST, "notebench.vsix");
export const MANIFEST = { ...manifest, version: VERSION };

interface Manifest {
  readonly name: string;
  readonly publisher: string;
  readonly version: string;
  readonly engines: { readonly vscode: string };
}

const XML = '<?xml version="1.0" encoding="utf-8"?>\n';

function packageManifest({ name, publisher, version, engines }: Manifest): string {
  return `${XML}<PackageManifest Version="2.0.0" xmlns="http://schemas.microsoft.com/developer/vsx-schema/2011">
  <Metadata>
    <Identity Language="en-US" Id="${name}" Version="${version}" Publisher="${publisher}"/>
    <DisplayName>${name}</DisplayName>
    <Properties><Property Id="Microsoft.VisualStudio.Code.Engine" Value="${engines.vscode}"/></Properties>
  </Metadata>
  <Installation><InstallationTarget Id="Microsoft.VisualStudio.Code"/></Installation>
  <Dependencies/>
  <Assets><Asset Type="Microsoft.VisualStudio.Code.Manifest" Path="extension/package.json" Addressable="true"/></Assets>
</PackageManifest>
`;
}

function contentTypes(names: readonly string[]): string {
  const endings = new Set([".vsixmanifest", ".json", ...names.map((name) => extname(name)).filter(Boolean)]);
  const types = [...endings].map((ending) => `<Default Extension="${ending}" ContentType="application/octet-stream"/>`);
  return `${XML}<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">${
    types.join("")
  }</Types>\n`;
}

/** Zips a folder as an extension. `more` maps other names in it to files that lie elsewhere. */
export async function writeVsix(
  folder: string,
  manifest: Manifest,
  vsix: string,
  more: Record<string, string> = {},
): Promise<void> {
  const inFolder = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))
    .map((path) => [relative(folder, path).replaceAll(sep, "/"), path]);
  const files = [...inFolder, ...Object.entries(more)];
  const zip = new ZipFile();
  const addText = (name: string, text: string): void => zip.addBuffer(Buffer.from(text), name);
  addText("extension.vsixmanifest", packageManifest(manifest));
  addText("[Content_Types].xml", contentTypes(files.map(([name]) => name)));
  addText("extension/package.json", `${JSON.stringify(manifest, null, 2)}\n`);
  for (const [name, path] of files) zip.addFile(path, `extension/${name}`, { compressionLevel: 3 });
  zip.end();
  const draft = `${vsix}.${Deno.pid}`;
  await pipeline(zip.outputStream, createWriteStream(draft));
  renameSync(draft, vsix);
}

export function extensionCode(): Promise<string> {
  return bundle(join(PROJECT, "plugins", "vscode", "main.ts"), "--format=cjs", "--external=vscode");
}

/** Packs the split build that is there, with the Deno that is running as its runtime on this kind of system. */
export async function packForVscode(): Promise<void> {
  const folder = await Deno.makeTempDir();
  cpSync(SPLIT, join(folder, "server"), { recursive: true });
  replaceFile(join(folder, "README.md"), pluginReadme("vscode"));
  replaceFile(join(folder, "extension.js"), await extensionCode());
  await writeLicences(folder);
  const runtime = `runtime/${process.platform}-${process.arch}/deno${EXE}`;
  await writeVsix(folder, MANIFEST, VSIX, { [runtime]: Deno.execPath() });
  await Deno.remove(folder, { recursive: true });
}

if (import.meta.main) await packForVscode();
