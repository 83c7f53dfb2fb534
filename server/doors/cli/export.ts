import { EXPORT_FORMATS } from "../../export/formats.ts";
import { formatSize } from "../../common/quantities.ts";
import { DiskStore } from "../../backends/disk/disk_store.ts";
import { defaultExportPath, exportBytes, formatFor, writeExport } from "../../export/export_file.ts";
import { locateNotebook } from "./local_notebook.ts";
import { type SharedOptions, usage } from "./options.ts";

export interface ExportOptions extends SharedOptions {
  readonly format?: string;
  readonly output?: string;
  readonly overwrite?: boolean;
}

export async function exportCommand(given: string, options: ExportOptions): Promise<number> {
  const { output, overwrite } = options;
  const format = EXPORT_FORMATS.find((known) => known === (options.format ?? formatFor(output)));
  if (!format) throw usage(`--format is one of ${EXPORT_FORMATS.join(", ")}.`);
  const { client, path, resolve } = locateNotebook(given, options, "export");
  const notebook = await new DiskStore(path).snapshot();
  const bytes = await exportBytes(client.root.files, path, notebook, format);
  if (output === "-") {
    await ReadableStream.from([bytes]).pipeTo(Deno.stdout.writable);
    return 0;
  }
  const target = resolve(output ?? defaultExportPath(path, format, notebook));
  const size = await writeExport(client.root.files, target, bytes, { overwrite, overwriteOption: "--overwrite" });
  console.log(`Wrote ${target} (${formatSize(size)}).`);
  return 0;
}
