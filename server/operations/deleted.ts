/** The list of deleted notebooks and files. `notebook_history` brings one back to its own place. */
import * as z from "zod";
import { restoreElsewhere } from "../backends/deleted_files.ts";
import { Failure } from "../common/failure.ts";
import { deletionsOf, findDeletions } from "../history/deletions.ts";
import { isWithin } from "../live/root.ts";
import { defineOperation } from "./operation.ts";

export interface DeletedFile {
  readonly path: string;
  /** Of its history. */
  readonly entry: number;
  readonly time: string;
  readonly who: string;
}

export const listDeleted = defineOperation({
  name: "list_deleted",
  description:
    "Lists the notebooks and files that were deleted in or below a folder and can be restored, newest first.",
  effect: "read",
  input: z.strictObject({ path: z.string().optional() }),
  async run({ path = "." }, { client }): Promise<{ deleted: DeletedFile[] }> {
    client.requireWrite("list deleted files");
    const { key: folder } = client.locate(path);
    const found = await findDeletions((key) => isWithin(folder, key));
    return { deleted: found.map(({ key, entry, time, who }) => ({ path: client.show(key), entry, time, who })) };
  },
});

export const restoreAs = defineOperation({
  name: "restore_as",
  description:
    "Brings a deleted notebook or file back under another name, for when its own is taken. Never overwrites.",
  effect: "write",
  input: z.strictObject({ path: z.string(), entry: z.number().int().min(1), to: z.string() }),
  async run({ path, entry, to }, { client }): Promise<{ path: string }> {
    const deletion = (await deletionsOf(client.locate(path).key)).find((one) => one.entry === entry);
    if (!deletion) throw new Failure("not_found", "That deletion cannot be undone. list_deleted shows those that can.");
    const { files, key } = client.locate(to);
    await restoreElsewhere(files, key, deletion.copy);
    return { path: client.show(key) };
  },
});
