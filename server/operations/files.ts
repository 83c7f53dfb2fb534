import { basename, dirname, join, resolve } from "node:path";
import * as z from "zod";
import { EXPORT_FORMATS } from "../export/formats.ts";
import { Failure } from "../failure.ts";
import { ifExists } from "../files/stat.ts";
import { formatSize } from "../present/outputs/clip.ts";
import { suggestCall } from "../present/reply.ts";
import { defaultExportPath, exportText, formatFor, writeExport } from "../workspace/export_file.ts";
import { copyNotebook, deleteNotebook, renameNotebook } from "../workspace/file_actions.ts";
import { defineOperation, notebookAt, notebookPath } from "./operation.ts";

export const manageNotebook = defineOperation({
  name: "manage_notebook",
  description:
    "Renames, copies or deletes a notebook. Never overwrites; notebook_history can undo a delete for 30 days.",
  effect: "destroy",
  input: z.strictObject({
    path: notebookPath,
    action: z.enum(["rename", "copy", "delete"]),
    to: z.string().optional().describe("The new path, from the root"),
  }),
  async run(
    { path, action, to },
    call,
  ): Promise<{ path: string; to?: string; entry?: number; kernelStopped?: boolean }> {
    const { root, name: who } = call.client;
    if ((action === "delete") !== (to === undefined)) {
      throw new Failure("invalid_arguments", `${action} ${to ? "does not take" : "needs"} \`to\`. Send it again.`);
    }
    const notebook = notebookAt(call, path);
    const shown = root.show(notebook.path);
    if (action !== "copy" && ifExists(() => Deno.lstatSync(resolve(root.path, path)))?.isSymlink) {
      throw new Failure(
        "invalid_arguments",
        `${JSON.stringify(path)} is a link to ${shown}. To ${action} that notebook itself, give its own path.`,
      );
    }
    await notebook.saver.flush();
    if (to === undefined) return { path: shown, entry: await deleteNotebook(notebook, { who, what: "delete" }) };
    let target = root.resolveNotebook(to);
    if (action === "copy") {
      await copyNotebook(notebook, target);
      return { path: shown, to: root.show(target) };
    }
    // Where the file system ignores case, a new spelling of the name resolves to the old one.
    if (target === notebook.path) target = join(dirname(target), basename(to));
    const what = `rename from ${basename(notebook.path)}`;
    const kernelStopped = await renameNotebook(call.workspace, notebook, target, { who, what });
    return { path: shown, to: root.show(target), kernelStopped };
  },
  present({ path, to, entry, kernelStopped }, reply, { action }) {
    if (action === "delete") {
      reply.add(`Deleted ${path}. ${suggestCall("notebook_history", { path, entry, restore: true })} brings it back.`);
    } else reply.add(`${action === "copy" ? "Copied" : "Renamed"} ${path} to ${to}.`);
    if (kernelStopped) reply.add("Its kernel was shut down, because it worked in the old folder; variables are gone.");
  },
});

export const exportNotebook = defineOperation({
  name: "export_notebook",
  description: "Writes a notebook as one Markdown file, one self-contained HTML page, or a percent-format script.",
  effect: "destroy",
  input: z.strictObject({
    path: notebookPath,
    format: z.enum(EXPORT_FORMATS).optional().describe("Default: by output's ending, or markdown"),
    output: z.string().optional().describe("From the root. Default: beside the notebook"),
    overwrite: z.boolean().optional(),
  }),
  async run({ path, output, format = formatFor(output), overwrite }, call) {
    const { root } = call.client;
    const notebook = notebookAt(call, path);
    await notebook.saver.flush();
    const snapshot = await notebook.document.read();
    const target = root.resolve(output ?? defaultExportPath(notebook.path, format, snapshot));
    const text = await exportText(root, notebook.path, snapshot, format);
    const size = await writeExport(target, text, { overwrite, overwriteOption: "overwrite: true" });
    return { output: root.show(target), format, size };
  },
  present({ output, format, size }, reply) {
    reply.add(`Wrote ${output} (${format}, ${formatSize(size)}).`);
  },
});
