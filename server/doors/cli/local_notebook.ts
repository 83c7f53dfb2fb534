import { LocalSource } from "../../backends/disk/local_source.ts";
import { dirname, resolve } from "node:path";
import { Failure } from "../../common/failure.ts";
import { canonicalPath } from "../../files/canonical.ts";
import { exists } from "../../files/stat.ts";
import { Client } from "../../clients/client.ts";
import type { Grant } from "../../clients/grant.ts";
import { Root } from "../../live/root.ts";
import { chosenRoot, grantFrom, type SharedOptions, usage } from "./options.ts";

/** As a shell reports a program that the signal ended: 128 and its number. */
const SIGNAL_STATUS = { SIGINT: 130, SIGTERM: 143 };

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
export function locateNotebook(
  given: string,
  options: SharedOptions,
  command: string,
  { mayBeAbsent, ...asked }: { mayBeAbsent?: boolean } & Pick<Grant, "kernel" | "workFolder"> = {},
): LocalNotebook {
  const path = canonicalPath(resolve(given));
  const isConfined = chosenRoot(options) !== undefined;
  const grant = grantFrom(options, isConfined ? undefined : defaultRootFor(path));
  const client = new Client({ ...grant, ...asked }, new LocalSource(grant.root), `notebench ${command}`);
  const key = client.root.resolveNotebook(resolve(given));
  // The usual message names tools, which a person at a terminal does not have.
  if (!mayBeAbsent && !exists(key)) throw new Failure("not_found", `There is no notebook ${key}. Check the path.`);
  return {
    client,
    path: key,
    resolve: (other) => isConfined ? client.root.resolve(resolve(other)) : canonicalPath(resolve(other)),
  };
}

/** The value of --timeout. */
export function cellSecondsFrom(option: string | undefined): number | undefined {
  if (option === undefined) return undefined;
  const seconds = Number(option);
  if (seconds > 0 && seconds < 2e6) return seconds;
  throw usage("--timeout takes the seconds a cell may run.");
}

/** Takes over Ctrl-C and a request to terminate, so that kernels can be ended in order. The listener gets the status to exit with. */
export function onStopSignal(listener: (status: number) => void): void {
  Deno.addSignalListener("SIGINT", () => listener(SIGNAL_STATUS.SIGINT));
  if (Deno.build.os !== "windows") Deno.addSignalListener("SIGTERM", () => listener(SIGNAL_STATUS.SIGTERM));
}
