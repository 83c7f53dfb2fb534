import { join } from "node:path";
import { Failure } from "../../common/failure.ts";
import { dataPath, makePrivateFolder } from "../../system/home.ts";
import type { ServiceSettings } from "./settings.ts";

const FIRST_PORT = 49777;
const PORTS_TRIED = 1_000;
const LAST_PORT = 65_535;

/**
 * Listens on `port`, or without one on the port remembered under `key`, or else the first that is free and not
 * remembered for another. Client configs and a page's stored drafts both depend on getting the same port again.
 */
export function listenOnPort<T>(
  key: string,
  { port, takesNextPort }: Pick<ServiceSettings, "port" | "takesNextPort">,
  listen: (port: number) => T,
): T {
  const attempt = (port: number): T | undefined => {
    try {
      return listen(port);
    } catch (error) {
      if (error instanceof Deno.errors.AddrInUse) return undefined;
      throw error;
    }
  };
  if (port !== undefined) {
    const last = takesNextPort ? Math.min(port + PORTS_TRIED, LAST_PORT) : port;
    for (let candidate = port; candidate <= last; candidate++) {
      const server = attempt(candidate);
      if (server) return server;
    }
    throw new Failure("io_error", `Port ${port} is in use. Give another with --port, or leave that out.`);
  }
  const folder = makePrivateFolder(dataPath("ports"));
  const remembered = new Map(
    [...Deno.readDirSync(folder)].map(({ name }) => [name, Number(Deno.readTextFileSync(join(folder, name)))]),
  );
  const own = remembered.get(key);
  const taken = new Set(remembered.values());
  const free = Array.from({ length: PORTS_TRIED }, (_, at) => FIRST_PORT + at).filter((port) => !taken.has(port));
  for (const candidate of own ? [own, ...free] : free) {
    const server = attempt(candidate);
    if (!server) continue;
    // A second service on one root does not take the first one's place.
    if (!own) Deno.writeTextFileSync(join(folder, key), String(candidate));
    return server;
  }
  return listen(0);
}
