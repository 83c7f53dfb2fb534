import { dirname, resolve } from "node:path";
import { Client } from "../workspace/client.ts";
import { canonicalPath, Root } from "../workspace/root.ts";
import { chosenRoot, grantFrom, type SharedOptions } from "./options.ts";

export interface LocalNotebook {
  readonly client: Client;
  readonly path: string;
  /** The canonical form of another path on the command line. */
  resolve(path: string): string;
}

/**
 * Finds a notebook for a command that works in its own process. Paths that a person types are confined only by a root
 * that was asked for; otherwise the root is the working folder if it holds the notebook, and else the notebook's own.
 */
export function locateNotebook(given: string, options: SharedOptions, command: string): LocalNotebook {
  const path = canonicalPath(resolve(given));
  const here = new Root(".");
  const isConfined = chosenRoot(options) !== undefined;
  const folder = here.contains(path) && dirname(here.path) !== here.path ? here.path : dirname(path);
  const client = new Client(grantFrom(options, isConfined ? undefined : folder), `notebench ${command}`);
  return {
    client,
    path: client.root.resolveNotebook(resolve(given)),
    resolve: (other) => isConfined ? client.root.resolve(resolve(other)) : canonicalPath(resolve(other)),
  };
}
