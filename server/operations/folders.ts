/** What a file browser needs. */
import { basename } from "node:path";
import * as z from "zod";
import { movePins } from "../board/follow_move.ts";
import { Failure } from "../common/failure.ts";
import { deleteKeeping } from "../backends/deleted_files.ts";
import { renameFolder } from "../backends/file_actions.ts";
import { isNotebookName, pathTaken } from "../live/files.ts";
import type { KernelState } from "../live/live_notebook.ts";
import { requireOneSource } from "./addressing.ts";
import { defineOperation } from "./operation.ts";
import { locateItself } from "./plain_files.ts";

export interface FolderEntry {
  readonly name: string;
  readonly path: string;
  readonly kind: "folder" | "notebook" | "file";
  readonly size: number;
  readonly modified?: string;
  readonly kernel: KernelState;
  /** The program whose kernel that also is. */
  readonly sharedWith?: string;
}

/** Files that a program keeps for itself. Others with a dot, such as `.env`, are a person's own. */
const HOUSEKEEPING = /^\.(?:git|DS_Store|notebench-.*|~.*)$/;

function isHidden(name: string, kind: FolderEntry["kind"]): boolean {
  return kind === "folder" ? name.startsWith(".") || name === "__pycache__" : HOUSEKEEPING.test(name);
}

export const listFolder = defineOperation({
  name: "list_folder",
  description:
    "Lists the folders and notebooks in one folder, leaving out hidden ones. allFiles adds the other files, " +
    "such as a.csv and .env.",
  effect: "read",
  input: z.strictObject({ path: z.string().optional(), allFiles: z.boolean().optional() }),
  async run({ path = ".", allFiles }, { client, workspace }): Promise<{ entries: FolderEntry[] }> {
    const { files, key } = client.locate(path);
    // A read-only token learns of notebooks alone.
    const listsAll = allFiles && !client.grant.readOnly;
    const entries = (await files.list(key)).flatMap(({ name, key, target, isFolder, facts }): FolderEntry[] => {
      const kind = isFolder ? "folder" : isNotebookName(name) ? "notebook" : "file";
      if (isHidden(name, kind) || (!listsAll && (kind === "file" || name.startsWith(".")))) return [];
      const { size, modified } = facts() ?? {};
      const open = workspace.find(target ?? key);
      const [kernel, sharedWith] = [open?.kernelState ?? "none", open?.slot.kernel?.sharedWith];
      return size === undefined ? [] : [{ name, path: client.show(key), kind, size, modified, kernel, sharedWith }];
    });
    return {
      entries: entries.sort((a, b) => a.kind !== b.kind ? (a.kind < b.kind ? -1 : 1) : a.name < b.name ? -1 : 1),
    };
  },
});

export const makeFolder = defineOperation({
  name: "make_folder",
  description: "Makes a folder.",
  effect: "write",
  input: z.strictObject({ path: z.string() }),
  async run({ path }, { client }): Promise<{ path: string }> {
    const { files, key } = client.locate(path);
    if (!await files.makeFolder(key)) throw pathTaken();
    return { path: client.show(key) };
  },
});

export const uploadFile = defineOperation({
  name: "upload_file",
  description: "Writes a new file, byte for byte. Never overwrites.",
  effect: "write",
  input: z.strictObject({ path: z.string(), base64: z.string() }),
  async run({ path, base64 }, { client }): Promise<{ path: string }> {
    const { files, key } = client.locate(path);
    let bytes: Uint8Array;
    try {
      bytes = Uint8Array.fromBase64(base64);
    } catch {
      throw new Failure("invalid_arguments", "base64 is not valid base64. Send the file again.");
    }
    if (!await files.create(key, bytes)) throw pathTaken();
    return { path: client.show(key) };
  },
});

export const deleteFile = defineOperation({
  name: "delete_file",
  description:
    "Deletes a file that is neither a notebook nor in a hidden folder. Of a link, it deletes the link itself. " +
    "notebook_history can undo that for 30 days, unless it is permanent.",
  effect: "destroy",
  input: z.strictObject({ path: z.string(), permanent: z.boolean().optional() }),
  async run({ path, permanent }, { client }): Promise<{ entry?: number }> {
    const { files, key, isLink } = locateItself(client, path);
    const facts = await files.stat(key);
    if (!facts) throw new Failure("not_found", `There is no file ${JSON.stringify(path)}. Check its name.`);
    if ((!isLink && facts.kind !== "file") || isNotebookName(key)) {
      throw new Failure("invalid_arguments", "That is no plain file. Use manage_notebook or manage_folder for it.");
    }
    // The board and git keep their files, and the history that could bring them back, in hidden folders.
    if (/(^|\/)\..*\//.test(client.show(key)) || isHidden(basename(key), "file")) {
      throw new Failure("invalid_arguments", "That file is hidden. Remove it with the program that keeps it.");
    }
    if (!isLink) await files.requireRemovable?.(key);
    if (!permanent) return { entry: await deleteKeeping(files, key, { who: client.name, what: "delete" }) };
    await files.discard(key);
    return {};
  },
});

export const manageFolder = defineOperation({
  name: "manage_folder",
  description:
    "Deletes a folder that is empty, or renames one. Notebooks in it keep their history, but not their kernels.",
  effect: "destroy",
  input: z.strictObject({ path: z.string(), action: z.enum(["rename", "delete"]), to: z.string().optional() }),
  async run({ path, action, to }, { client, workspace }): Promise<{ to?: string }> {
    const { files, key } = client.locate(path);
    const facts = await files.stat(key);
    if (!facts) throw new Failure("not_found", `There is no folder ${JSON.stringify(path)}. Check its name.`);
    if (key === files.top || facts.kind !== "folder" || files.isLink(path) || (action === "rename") === !to) {
      throw new Failure("invalid_arguments", "Name a real folder below the root, and give `to` only to rename it.");
    }
    if (!to) {
      if (await files.removeFolder(key)) return {};
      throw new Failure("invalid_arguments", "The folder is not empty. Move or delete what is in it first.");
    }
    requireOneSource(client, path, to);
    const target = files.resolve(to);
    await renameFolder(workspace, files, key, target);
    await movePins(client, key, target);
    return { to: client.show(target) };
  },
});
