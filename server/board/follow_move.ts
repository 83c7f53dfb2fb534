import { join } from "node:path";
import { exists } from "../files/stat.ts";
import type { Client } from "../clients/client.ts";
import { BOARD } from "./folder.ts";

/** Tells the root's board, if it has one, that the notebook or folder with one key now has the other. */
export async function movePins(client: Client, from: string, to: string): Promise<void> {
  const isInReach = client.reaches(from) && client.reaches(to);
  if (!isInReach || client.grant.readOnly || !exists(join(client.root.path, BOARD))) return;
  const { relinkPins } = await import("./actions/mod.ts");
  await relinkPins(client, client.show(from), client.show(to));
}

/** Has the root's board forget the history of a notebook's pins, and gives the number of entries. */
export async function forgetPins(client: Client, key: string): Promise<number> {
  if (!client.reaches(key) || !exists(join(client.root.path, BOARD))) return 0;
  return await (await import("./actions/mod.ts")).forgetPinHistory(client, client.show(key));
}
