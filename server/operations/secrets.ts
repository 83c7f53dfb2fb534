import * as z from "zod";
import { type Call, notebookAt } from "../clients/call.ts";
import { outputTexts } from "../common/outputs/texts.ts";
import { knownSecrets } from "../common/secrets/known_secrets.ts";
import { secretsWarning } from "../common/secrets/warning.ts";
import { defineOperation, notebookPath, type Operation, reads } from "./operation.ts";

/** Learns the kernel's secrets before a reply is worded, and warns a model whose call has stored one. */
export async function noteSecrets(operation: Operation, { client, addressed }: Call): Promise<void> {
  if (!addressed) return;
  const { secrets, path } = addressed.notebook;
  await secrets.settle();
  const news = reads(operation) ? [] : secrets.takeNews(client);
  if (news.length > 0) client.notices.push(secretsWarning(client.show(path), news));
}

/** The page has the error already, but only the host knows what in it is secret. */
export const readError = defineOperation({
  name: "read_error",
  description: "Gives a cell's last error as plain text with secrets masked, fit to hand to a model.",
  effect: "read",
  input: z.strictObject({ path: notebookPath, cellId: z.string() }),
  async run({ path, cellId }, call): Promise<{ error?: string }> {
    const notebook = notebookAt(call, path);
    const snapshot = await notebook.sync.read();
    const [{ outputs }] = notebook.describe(snapshot, [snapshot.require(cellId)]);
    knownSecrets.addEnvironment(call.client.grant.env);
    await notebook.secrets.settle();
    const [last] = await outputTexts(outputs.filter((output) => output?.output_type === "error").slice(-1));
    return { error: last?.text.trimEnd() };
  },
});
