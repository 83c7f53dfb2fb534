import * as z from "zod";
import { findFiles } from "../backends/find_notebooks.ts";
import { defineOperation } from "./operation.ts";
import { isHidden, isListed } from "./plain_files.ts";

/** A person is waiting for the list. */
const LIMITS = { patienceMs: 3_000, most: 20_000 };

export const listFiles = defineOperation({
  name: "list_files",
  description: "Lists the paths of the notebooks and files in and below a folder, nearest first.",
  effect: "read",
  input: z.strictObject({ path: z.string().optional() }),
  async run({ path = "." }, { client }): Promise<{ paths: string[]; isPartial: boolean }> {
    const { files, key } = client.locate(path);
    const { found, isPartial } = await findFiles(
      files,
      key,
      (item) => !isHidden(item.name, "file") && isListed(client, item),
      LIMITS,
    );
    return { paths: found.map(({ key }) => client.show(key)), isPartial };
  },
});
