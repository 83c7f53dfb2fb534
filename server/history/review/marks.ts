/** How far the person has reviewed a notebook's history. It goes by times, since a rename may renumber the entries. */
import { dirname } from "node:path";
import { attempt } from "../../files/lenient.ts";
import { ifExists, removeIfExists } from "../../files/stat.ts";
import { makePrivateFolder } from "../../system/home.ts";

export interface Marks {
  /** The time of the last save up to which all is reviewed. */
  readonly through: string;
  /** The same for single cells, by the id that history has for them. */
  readonly cells: readonly (readonly [id: string, through: string])[];
}

const fileBeside = (log: string): string => `${log}.reviewed`;

export function readMarks(log: string): Marks {
  return attempt(() => JSON.parse(Deno.readTextFileSync(fileBeside(log))) as Marks) ?? { through: "", cells: [] };
}

export function writeMarks(log: string, marks: Marks): void {
  makePrivateFolder(dirname(log));
  Deno.writeTextFileSync(fileBeside(log), JSON.stringify(marks), { mode: 0o600 });
}

export function removeMarks(log: string): void {
  removeIfExists(fileBeside(log));
}

export function moveMarks(from: string, to: string): void {
  ifExists(() => Deno.renameSync(fileBeside(from), fileBeside(to)));
}
