/** What a file browser needs. */
import { basename } from "node:path";
import * as z from "zod";
import { movePins } from "../board/follow_move.ts";
import type { Client } from "../clients/client.ts";
import { Failure } from "../common/failure.ts";
import { deleteKeeping } from "../backends/deleted_files.ts";
import { renameFolder } from "../backends/file_actions.ts";
import { isNotebookName, pathTaken, renamedKey } from "../live/files.ts";
import type { KernelState } from "../live/live_notebook.ts";
import { requireOneSource } from "./addressing.ts";
import { defineOperation } from "./operation.ts";
import { isHidden, isListed, locateItself, type PlainFile } from "./plain_files.ts";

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

export const listFolder = defineOperation({
  name: "list_folder",
  description:
    "Lists the folders and notebooks in one folder, leaving out hidden ones. allFiles adds the other files, " +
    "such as a.csv and .env.",
  effect: "read",
  input: z.strictObject({ path: z.string().optional(), allFiles: z.boolean().optional() }),
  async run({ path = ".", allFiles }, { client, workspace }): Promise<{ entries: FolderEntry[] }> {
    const { files, key } = client.locate(path);
    const entries = (await files.list(key)).flatMap((item): FolderEntry[] => {
      const { name, key, target, isFolder, facts } = item;
      const kind = isFolder ? "folder" : isNotebookName(name) ? "notebook" : "file";
      const isExtra = kind === "file" || name.startsWith(".");
      if (isHidden(name, kind) || (isExtra && !(allFiles && isListed(client, item)))) return [];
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

async function findPlainFile(client: Client, path: string): Promise<PlainFile> {
  const { files, key, isLink } = locateItself(client, path);
  const facts = await files.stat(key);
  if (!facts) throw new Failure("not_found", `There is no file ${JSON.stringify(path)}. Check its name.`);
  if ((!isLink && facts.kind !== "file") || isNotebookName(key)) {
    throw new Failure("invalid_arguments", "That is no plain file. Use manage_notebook or manage_folder for it.");
  }
  // The board and git keep their files, and the history that could bring them back, in hidden folders.
  if (/(^|\/)\..*\//.test(client.show(key)) || isHidden(basename(key), "file")) {
    throw new Failure("invalid_arguments", "That file is hidden. Leave it to the program that keeps it.");
  }
  return { files, key, isLink };
}

export const moveFile = defineOperation({
  name: "move_file",
  description: "Renames or moves a file that is neither a notebook nor in a hidden folder. Never overwrites.",
  effect: "destroy",
  input: z.strictObject({ path: z.string(), to: z.string() }),
  async run({ path, to }, { client }): Promise<{ to: string }> {
    const { files, key } = await findPlainFile(client, path);
    requireOneSource(client, path, to);
    const target = renamedKey(key, locateItself(client, to).key, to);
    if (!await files.move(key, target)) throw pathTaken();
    return { to: client.show(target) };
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
    const { files, key } = await findPlainFile(client, path);
    if (!permanent) return { entry: await deleteKeeping(files, key, { who: client.name, what: "delete" }) };
    await files.requireRemovable?.(key);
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
    const target = renamedKey(key, files.resolve(to), to);
    await renameFolder(workspace, files, key, target);
    await movePins(client, key, target);
    return { to: client.show(target) };
  },
});
