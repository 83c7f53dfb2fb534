import { EXPORT_FORMATS } from "../../export/formats.ts";
import { formatSize } from "../../common/quantities.ts";
import { knownSecrets } from "../../common/secrets/known_secrets.ts";
import { secretsInCells } from "../../common/secrets/outputs.ts";
import { secretsWarning } from "../../common/secrets/warning.ts";
import { DiskStore } from "../../backends/disk/disk_store.ts";
import { defaultExportPath, exportFile, exportTarget, formatFor, writeExport } from "../../export/export_file.ts";
import { describeOmissions } from "../../export/omissions.ts";
import { ifExists } from "../../files/stat.ts";
import { recallSecrets } from "../../history/secret_positions.ts";
import { locateNotebook } from "./local_notebook.ts";
import { type SharedOptions, usage } from "./options.ts";
import { pipe } from "./pipe.ts";

export interface ExportOptions extends SharedOptions {
  readonly format?: string;
  readonly output?: string;
  readonly overwrite?: boolean;
  readonly "no-input"?: boolean;
  readonly title?: string;
}

export async function exportCommand(given: string, options: ExportOptions): Promise<number> {
  const { output, overwrite, title, "no-input": hideCode } = options;
  const format = EXPORT_FORMATS.find((known) => known === (options.format ?? formatFor(output)));
  if (!format) throw usage(`--format is one of ${EXPORT_FORMATS.join(", ")}.`);
  const { client, path, resolve } = locateNotebook(given, options, "export");
  const notebook = await new DiskStore(path).snapshot();
  const { bytes, cells, leftOut } = await exportFile(client.root.files, path, notebook, format, { hideCode, title });
  knownSecrets.addEnvironment(client.grant.env);
  recallSecrets(notebook);
  const secrets = await secretsInCells(cells);
  if (secrets.length > 0) console.error(secretsWarning("the export", secrets));
  for (const line of describeOmissions(leftOut)) console.error(line);
  if (output === "-" || output === "/dev/stdout") return await pipeOut(bytes, Deno.stdout);
  const wanted = exportTarget(output, defaultExportPath(path, format, notebook));
  const target = resolve(wanted);
  // A shell's `>(command)` is a link that leads to no path, so it is opened by the name that was given.
  const info = ifExists(() => Deno.statSync(wanted));
  if (info?.isFifo || info?.isCharDevice) return await pipeOut(bytes, await Deno.open(wanted, { write: true }));
  const size = await writeExport(client.root.files, target, bytes, {
    overwrite,
    overwriteOption: "--overwrite",
    copyOf: path,
  });
  console.log(`Wrote ${target} (${formatSize(size)}).`);
  return 0;
}

async function pipeOut(bytes: Uint8Array, destination: Pick<Deno.FsFile, "write">): Promise<number> {
  await pipe([bytes], destination);
  return 0;
}
