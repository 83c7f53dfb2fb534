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

/** The working folder if it holds the notebook, and else the notebook's own. */
export function defaultRootFor(path: string): string {
  const here = new Root(".");
  return here.contains(path) && dirname(here.path) !== here.path ? here.path : dirname(path);
}

/**
 * Finds a notebook for a command that works in its own process. Paths that a person types are confined only by a root
 * that was asked for.
 */
export function locateNotebook(given: string, options: SharedOptions, command: string): LocalNotebook {
  const path = canonicalPath(resolve(given));
  const isConfined = chosenRoot(options) !== undefined;
  const client = new Client(grantFrom(options, isConfined ? undefined : defaultRootFor(path)), `notebench ${command}`);
  return {
    client,
    path: client.root.resolveNotebook(resolve(given)),
    resolve: (other) => isConfined ? client.root.resolve(resolve(other)) : canonicalPath(resolve(other)),
  };
}
