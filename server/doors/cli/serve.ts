/** `notebench serve` and `notebench [PATH]`: have the host listen, for as long as this process runs. */
import { resolve } from "node:path";
import { delay, within } from "../../common/delay.ts";
import { Failure } from "../../common/failure.ts";
import { canonicalPath } from "../../files/canonical.ts";
import type { Grant } from "../../clients/grant.ts";
import type { Channel, Listening, ServeMessage } from "../host/channel.ts";
import { connectToHost, connectToKernelsOf } from "../host/connect.ts";
import { tokenFor } from "../http/credentials.ts";
import { DEFAULT_SESSION_IDLE_MS, type ServiceSettings } from "../http/settings.ts";
import { LineWriter } from "../../system/lines.ts";
import { isLoopback } from "../../common/loopback.ts";
import { Root } from "../../live/root.ts";
import { defaultRootFor } from "./local_notebook.ts";
import { chosenRoot, grantFrom, type SharedOptions, usage } from "./options.ts";

/** How long the host gets to close the port and save outputs. */
const STOP_PATIENCE_MS = 5_000;
const RETRY_MS = 250;
const RETRIES = 40;

export interface ServeOptions extends SharedOptions {
  readonly host?: string;
  readonly port?: string;
  readonly "tls-cert"?: string;
  readonly "tls-key"?: string;
  readonly "public-url"?: string;
  readonly "behind-tls-proxy"?: boolean;
  readonly embedded?: boolean;
  readonly editor?: boolean;
}

/** console.error would block the process, signals included, once nobody reads the log. */
const stderr = new LineWriter(Deno.stderr);

function log(line: string): void {
  stderr.offer(`${new Date().toISOString()} ${line}`);
}

function publicUrlFrom(given: string | undefined): string | undefined {
  if (given === undefined) return undefined;
  const url = URL.canParse(given) ? new URL(given) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.search || url.hash || url.username) {
    throw usage("--public-url is where clients reach the server, such as https://example.org/notebooks/.");
  }
  if (url.protocol === "http:" && !isLoopback(url.hostname)) {
    throw usage("--public-url must be https, or the token would cross the network in the clear.");
  }
  return url.origin + url.pathname.replace(/\/?$/, "/");
}

function readPem(path: string, option: string): string {
  try {
    return Deno.readTextFileSync(path);
  } catch (error) {
    throw usage(`Cannot read the file of ${option}: ${(error as Error).message}.`);
  }
}

function settingsFrom(options: ServeOptions, grant: Grant): ServiceSettings {
  const { "tls-cert": cert, "tls-key": key, port } = options;
  const hostname = (options.host || "127.0.0.1").replace(/^\[(.*)\]$/, "$1");
  if (port !== undefined && !(/^\d+$/.test(port) && Number(port) < 65536)) throw usage("--port is from 0 to 65535.");
  if (!cert !== !key) throw usage("--tls-cert and --tls-key go together.");
  if (!isLoopback(hostname) && !cert && !options["behind-tls-proxy"]) {
    throw usage(
      `Plain HTTP on ${hostname} would send the token in the clear. ` +
        "Give --tls-cert and --tls-key, or --behind-tls-proxy if a proxy in front ends TLS.",
    );
  }
  if (options.editor && (grant.readOnly || !isLoopback(hostname))) {
    throw usage("--editor goes with neither --read-only nor a --host other than this machine.");
  }
  const idleSeconds = Number(grant.env.NOTEBENCH_IDLE_SECONDS || NaN);
  return {
    grant: { ...grant, isEmbedded: options.embedded },
    hostname,
    port: port === undefined ? undefined : Number(port),
    takesNextPort: options.editor,
    tls: cert && key ? { cert: readPem(cert, "--tls-cert"), key: readPem(key, "--tls-key") } : undefined,
    publicUrl: publicUrlFrom(options["public-url"]),
    embedded: options.embedded,
    editor: options.editor,
    token: tokenFor(grant),
    // An editor's sessions pass from one of its commands to the next.
    lease: options.editor ? "editor" : crypto.randomUUID().slice(0, 8),
    sessionIdleMs: idleSeconds >= 0 ? Math.min(Math.max(1, idleSeconds), 2e6) * 1000 : DEFAULT_SESSION_IDLE_MS,
  };
}

function announce(
  { url, port }: Listening,
  { grant, token, hostname, publicUrl }: ServiceSettings,
  path?: string,
): void {
  log(`Serving ${grant.root}${grant.readOnly ? ", read-only" : ""}, on ${hostname} port ${port}. MCP is at ${url}mcp`);
  // A fragment is not sent to the server, and so stays out of a proxy's log.
  console.log(`${url}${publicUrl ? "#" : "?"}${new URLSearchParams({ ...path && { path }, token })}`);
}

/** Resolves when the process is told to end. It starts another host whenever one dies. */
async function keepServing(first: ServiceSettings, path?: string, onReady?: (link: string) => void): Promise<number> {
  let settings = first;
  let channel: Channel | undefined;
  let isEnding = false;
  const end = (): void => {
    if (!channel) Deno.exit(0);
    isEnding = true;
    channel.send({});
    setTimeout(() => Deno.exit(0), STOP_PATIENCE_MS);
  };
  Deno.addSignalListener("SIGINT", end);
  Deno.addSignalListener(Deno.build.os === "windows" ? "SIGBREAK" : "SIGTERM", end);
  if (first.embedded || first.editor) Deno.stdin.readable.pipeTo(new WritableStream()).then(end, end);

  for (let failures = 0; !isEnding;) {
    try {
      const hello = { role: "serve", pid: Deno.pid, settings, path } as const;
      // A plugin's own code talks to the host, and so needs one of its own build.
      if (first.embedded || first.editor) channel = await connectToHost(hello);
      else {
        const joined = await connectToKernelsOf(first.grant.root, hello);
        channel = joined.channel;
        if (joined.notice) log(joined.notice);
      }
      for (let message; (message = await channel.receive<ServeMessage>());) {
        if (message.failure) throw new Failure(message.failure.code, message.failure.message);
        if (message.log) log(message.log);
        if (message.stopped) isEnding = true;
        if (!message.listening) continue;
        if (settings === first) {
          announce(message.listening, settings, path);
          onReady?.(message.listening.link);
        } else log("Serving again, on a new host. Kernels are new.");
        settings = { ...first, port: message.listening.port, takesNextPort: false };
        failures = 0;
      }
      if (!isEnding) throw new Failure("host_unavailable", "The host has ended.");
    } catch (error) {
      // A port that was this service's a moment ago may take a little while to come free.
      if (settings === first || ++failures > RETRIES) throw error;
      log(`${(error as Error).message} Trying again.`);
      channel?.close();
      channel = undefined;
      if (failures > 1) await delay(RETRY_MS);
    }
  }
  log("Stopped.");
  await within(RETRY_MS, stderr.flushed());
  return 0;
}

export function serveCommand(options: ServeOptions): Promise<number> {
  return keepServing(settingsFrom(options, grantFrom(options)));
}

/** Serves a folder, or the one that a notebook is in, and opens the panel in a browser. */
export function openCommand(given: string | undefined, options: ServeOptions): Promise<number> {
  const target = resolve(given ?? chosenRoot(options) ?? ".");
  let isFolder: boolean;
  try {
    isFolder = Deno.statSync(target).isDirectory;
  } catch {
    throw usage(`There is no command, folder or notebook ${JSON.stringify(given ?? target)}.`);
  }
  const folder = isFolder ? target : defaultRootFor(canonicalPath(target));
  const grant = grantFrom({ ...options, root: chosenRoot(options) ?? folder });
  const root = new Root(grant.root);
  const path = isFolder ? void root.resolve(target) : root.show(root.resolveNotebook(target));
  return keepServing(settingsFrom(options, grant), path, async (link) => {
    const { openInBrowser } = await import("./browser.ts");
    if (!await openInBrowser(link)) log("No browser could be opened. Open the link above in one.");
  });
}
