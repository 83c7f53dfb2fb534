import { basename } from "node:path";
import * as z from "zod";
import { movePins } from "../board/follow_move.ts";
import { EXPORT_FORMATS } from "../export/formats.ts";
import { Failure } from "../common/failure.ts";
import type { Notebook } from "../common/notebook/notebook.ts";
import { renamedKey } from "../live/files.ts";
import { suggestCall } from "./replies/reply.ts";
import { countOf, formatSize } from "../common/quantities.ts";
import { knownSecrets } from "../common/secrets/known_secrets.ts";
import { secretsInCells } from "../common/secrets/outputs.ts";
import { secretsWarning } from "../common/secrets/warning.ts";
import { notebookAt } from "../clients/call.ts";
import { defaultExportPath, exportFile, exportTarget, formatFor, writeExport } from "../export/export_file.ts";
import { describeOmissions } from "../export/omissions.ts";
import { copyNotebook, deleteNotebook, renameNotebook } from "../backends/file_actions.ts";
import { describeForgotten, type Forgotten } from "../history/forget.ts";
import { fixKernelspec } from "../live/kernel_choice.ts";
import type { LiveNotebook } from "../live/live_notebook.ts";
import { isOutdated } from "../live/shown_cell.ts";
import { filesOf } from "../live/source.ts";
import { requireOneSource } from "./addressing.ts";
import { forgetPath } from "./forget.ts";
import { describeImported, type Imported, importScript, notebookNameFor } from "./import_script.ts";
import { defineOperation, notebookPath } from "./operation.ts";
import type { Merged } from "./versions.ts";

export const manageNotebook = defineOperation({
  name: "manage_notebook",
  description: "Never overwrites. delete: undoable. forget: erases history. merge: git conflicts. import: a script.",
  effect: "destroy",
  takesDeletedFiles: true,
  input: z.strictObject({
    path: notebookPath,
    action: z.enum(["rename", "copy", "delete", "forget", "fix_kernel", "merge", "import"]),
    to: z.string().optional().describe("The new path, from the root"),
  }),
  effectOf: () => "writes",
  async run(
    { path, action, to },
    call,
  ): Promise<
    {
      path: string;
      to?: string;
      entry?: number;
      kernelStopped?: boolean;
      forgotten?: Forgotten;
      fixed?: string;
      imported?: Imported;
      merged?: Merged;
    }
  > {
    const { client } = call;
    const who = client.name;
    if (action === "import") {
      const name = to ?? notebookNameFor(path);
      const target = { files: filesOf(client.sourceOf(name)), key: client.resolveNotebook(name) };
      const script = client.locate(path);
      return {
        path: client.show(script.key),
        to: client.show(target.key),
        imported: await importScript(script, target, "`to`"),
      };
    }
    if (["rename", "copy"].includes(action) === (to === undefined)) {
      throw new Failure("invalid_arguments", `${action} ${to ? "does not take" : "needs"} \`to\`. Send it again.`);
    }
    if (action === "forget") return await forgetPath(call, path);
    const notebook = notebookAt(call, path);
    const shown = client.show(notebook.path);
    if (action === "fix_kernel") return { path: shown, fixed: await fixKernelspec(notebook, client) };
    if (action === "merge") {
      return { path: shown, merged: await (await import("./versions.ts")).mergeFile(notebook, call) };
    }
    if (action !== "copy" && client.sourceOf(path).files?.isLink(path)) {
      throw new Failure(
        "invalid_arguments",
        `${JSON.stringify(path)} is a link to ${shown}. To ${action} that notebook itself, give its own path.`,
      );
    }
    await notebook.saver.flush();
    if (to === undefined) return { path: shown, entry: await deleteNotebook(notebook, { who, what: "delete" }) };
    let target = client.resolveNotebook(to);
    if (action === "copy") {
      await copyNotebook(notebook, filesOf(client.sourceOf(to)), target);
      return { path: shown, to: client.show(target) };
    }
    requireOneSource(client, path, to);
    target = renamedKey(notebook.path, target, to);
    const what = `rename from ${basename(notebook.path)}`;
    const from = notebook.path;
    const kernelStopped = await renameNotebook(
      call.workspace,
      notebook,
      target,
      { who, what },
      client.locate(to).files,
    );
    await movePins(client, from, target);
    return { path: shown, to: client.show(target), kernelStopped };
  },
  present({ path, to, entry, kernelStopped, forgotten, imported, fixed, merged }, reply, { action }) {
    if (merged) return reply.add(merged.summary);
    if (fixed) return reply.add(`${path} ${fixed}`);
    if (forgotten) return reply.add(describeForgotten(path, forgotten));
    reply.card?.set({ path: to });
    if (imported) return reply.add(describeImported(to!, imported));
    if (action === "delete") {
      reply.add(`Deleted ${path}. ${suggestCall("notebook_history", { path, entry, restore: true })} brings it back.`);
    } else reply.add(`${action === "copy" ? "Copied" : "Renamed"} ${path} to ${to}.`);
    if (kernelStopped) reply.add("Its kernel was shut down, because it worked in the old folder; variables are gone.");
  },
});

export const exportPath = defineOperation({
  name: "export_path",
  description: "Tells where export_notebook would write by default. A script's ending follows the notebook's language.",
  effect: "read",
  input: z.strictObject({ path: notebookPath, format: z.enum(EXPORT_FORMATS) }),
  async run({ path, format }, call): Promise<{ output: string }> {
    const notebook = notebookAt(call, path);
    return { output: defaultExportPath(call.client.show(notebook.path), format, await notebook.sync.read()) };
  },
});

async function outdatedAmong(ids: Set<string>, notebook: LiveNotebook, snapshot: Notebook): Promise<string[]> {
  await notebook.freshness.settle();
  const outdated = notebook.describe(snapshot).filter(({ state, cell }) => isOutdated(state) && ids.has(cell.id));
  return outdated.map(({ cell }) => cell.id);
}

export const exportNotebook = defineOperation({
  name: "export_notebook",
  description: "Writes a notebook as Markdown, an offline HTML report, or a script.",
  effect: "destroy",
  input: z.strictObject({
    path: notebookPath,
    format: z.enum(EXPORT_FORMATS).optional().describe("Default: by output's ending, or markdown"),
    output: z.string().optional().describe("From the root. Default: beside the notebook"),
    overwrite: z.boolean().optional(),
    hideCode: z.boolean().optional(),
    title: z.string().optional(),
  }),
  effectOf: () => "writes",
  async run({ path, output, format = formatFor(output), overwrite, hideCode, title }, call) {
    const { client } = call;
    const notebook = notebookAt(call, path);
    await notebook.saver.flush();
    const snapshot = await notebook.sync.read();
    const wanted = exportTarget(output, defaultExportPath(client.show(notebook.path), format, snapshot));
    const { files, key: target } = client.locate(wanted);
    const source = client.sourceOf(path).files ?? files;
    const widgets = format === "html" ? notebook.widgets.saved(snapshot.metadata) : undefined;
    const metadata = { ...snapshot.metadata, ...widgets && { widgets } };
    const { bytes, cells, leftOut } = await exportFile(
      source,
      notebook.path,
      { cells: snapshot.cells, language: snapshot.language, metadata },
      format,
      { hideCode, title },
      (id) => notebook.widgets.isClosed(id),
    );
    const size = await writeExport(files, target, bytes, {
      overwrite,
      overwriteOption: "overwrite: true",
      copyOf: notebook.path,
    });
    const withOutputs = new Set(cells.flatMap(({ id, outputs }) => outputs.length > 0 ? id : []));
    const outdatedCellIds = withOutputs.size > 0 ? await outdatedAmong(withOutputs, notebook, snapshot) : [];
    knownSecrets.addEnvironment(client.grant.env);
    await notebook.secrets.settle();
    const secrets = await secretsInCells(cells);
    return { output: client.show(target), format, size, outdatedCellIds, secrets, leftOut };
  },
  present({ output, format, size, outdatedCellIds: { length }, secrets, leftOut }, reply, { path }) {
    reply.add(`Wrote ${output} (${format}, ${formatSize(size)}).`);
    if (secrets.length > 0) reply.add(secretsWarning(output, secrets));
    for (const line of describeOmissions(leftOut)) reply.add(line);
    if (length === 0) return;
    const rerun = suggestCall("execute_cells", { path, stale: true });
    reply.add(`The outputs of ${countOf(length, "cell")} in it are out of date. Call ${rerun}, and export again.`);
  },
});
