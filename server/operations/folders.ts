/** What a file browser needs. */
import { join, resolve } from "node:path";
import * as z from "zod";
import { Failure } from "../failure.ts";
import { createFile } from "../files/atomic.ts";
import { exists } from "../files/stat.ts";
import { pathTaken, renameFolder } from "../workspace/file_actions.ts";
import type { KernelState } from "../workspace/live_notebook.ts";
import { Root } from "../workspace/root.ts";
import { defineOperation } from "./operation.ts";

export interface FolderEntry {
  readonly name: string;
  readonly path: string;
  readonly kind: "folder" | "notebook";
  readonly size: number;
  readonly modified?: string;
  readonly kernel: KernelState;
}

export const listFolder = defineOperation({
  name: "list_folder",
  description: "Lists the folders and notebooks in one folder, leaving out hidden ones.",
  effect: "read",
  input: z.strictObject({ path: z.string().optional() }),
  async run({ path = "." }, { client: { root }, workspace }): Promise<{ entries: FolderEntry[] }> {
    const folder = root.resolve(path);
    const entries: FolderEntry[] = [];
    for await (const { name, isFile, isSymlink } of Deno.readDir(folder)) {
      const isNotebook = /\.ipynb$/i.test(name);
      if (name.startsWith(".") || name === "__pycache__" || (isFile && !isNotebook)) continue;
      const own = join(folder, name);
      try {
        const real = isSymlink ? root.resolve(own) : own;
        const { isDirectory, size, mtime } = Deno.statSync(real);
        if (!isDirectory && !isNotebook) continue;
        const [kind, kernel] = [
          isDirectory ? "folder" : "notebook",
          workspace.find(real)?.kernelState ?? "none",
        ] as const;
        entries.push({ name, path: root.show(own), kind, size, modified: mtime?.toISOString(), kernel });
      } catch {
        // A link that leads outside or nowhere, or a file that has just gone.
      }
    }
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
  async run({ path }, { client: { root } }): Promise<{ path: string }> {
    const folder = root.resolve(path);
    if (exists(folder)) throw pathTaken();
    await Deno.mkdir(folder, { recursive: true });
    return { path: root.show(folder) };
  },
});

export const uploadFile = defineOperation({
  name: "upload_file",
  description: "Writes a new file, byte for byte. Never overwrites.",
  effect: "write",
  input: z.strictObject({ path: z.string(), base64: z.string() }),
  async run({ path, base64 }, { client: { root } }): Promise<{ path: string }> {
    const target = root.resolve(path);
    let bytes: Uint8Array;
    try {
      bytes = Uint8Array.fromBase64(base64);
    } catch {
      throw new Failure("invalid_arguments", "base64 is not valid base64. Send the file again.");
    }
    if (!await createFile(target, [bytes])) throw pathTaken();
    return { path: root.show(target) };
  },
});

export const manageFolder = defineOperation({
  name: "manage_folder",
  description:
    "Deletes a folder that is empty, or renames one. Notebooks in it keep their history, but not their kernels.",
  effect: "destroy",
  input: z.strictObject({ path: z.string(), action: z.enum(["rename", "delete"]), to: z.string().optional() }),
  async run({ path, action, to }, { client: { root }, workspace }): Promise<{ to?: string }> {
    const folder = root.resolve(path);
    if (
      folder === root.path || !Deno.lstatSync(resolve(root.path, path)).isDirectory || (action === "rename") === !to
    ) {
      throw new Failure("invalid_arguments", "Name a real folder below the root, and give `to` only to rename it.");
    }
    if (!to) {
      if (Deno.readDirSync(folder)[Symbol.iterator]().next().done) return await Deno.remove(folder).then(() => ({}));
      throw new Failure("invalid_arguments", "The folder is not empty. Move or delete what is in it first.");
    }
    const target = root.resolve(to);
    await renameFolder(workspace, new Root(folder), target);
    return { to: root.show(target) };
  },
});
