/** `notebench config CLIENT`: the entry that makes an MCP client launch, or reach, this installation. */
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Grant } from "../../clients/grant.ts";
import { tokenFor } from "../http/credentials.ts";
import { type ClientFormat, CLIENTS, type Entry, type Launch, type Remote } from "./client_formats.ts";
import { pythonVariables, settingNames } from "./entry_python.ts";
import { grantFrom, type SharedOptions, usage } from "./options.ts";

const GATEWAY_TOKEN = "JUPYTER_GATEWAY_AUTH_TOKEN";

/** The runtime is named directly, so the client needs nothing on its PATH and does not wait for a launcher. */
function runtimeArguments(): string[] {
  if (Deno.build.standalone) return [];
  const program = fileURLToPath(Deno.mainModule);
  // The source needs its deno.json. A bundle must not pick up that of a project which it was installed into.
  return ["run", "-A", ...program.endsWith(".ts") ? [] : ["--no-config"], program];
}

async function launch(grant: Grant, { takesVariableNames, reference }: ClientFormat): Promise<Launch> {
  // Left out, the tool sets follow the root instead of staying as they are today.
  const args = [...runtimeArguments(), "mcp", "--root", grant.root];
  if (grant.python) args.push("--python", grant.python);
  if (grant.tools) args.push("--tools", grant.tools.join(","));
  if (grant.readOnly) args.push("--read-only");
  const env: Record<string, string> = await pythonVariables(grant);
  if (!Deno.build.standalone) env.DENO_NO_UPDATE_CHECK = "1";
  const names = takesVariableNames ? settingNames(grant.env) : undefined;
  if (grant.gateway) {
    // Arguments show in a process list.
    const { origin, pathname, searchParams } = new URL(grant.gateway);
    args.push("--gateway", origin + pathname);
    const token = searchParams.get("token");
    const isFromShell = token === Deno.env.get(GATEWAY_TOKEN);
    if (isFromShell && names) names.push(GATEWAY_TOKEN);
    else if (isFromShell && reference) env[GATEWAY_TOKEN] = reference(GATEWAY_TOKEN);
    else if (token) env[GATEWAY_TOKEN] = token;
  }
  // Another home would mean another host, with other kernels.
  if (grant.env.NOTEBENCH_HOME) env.NOTEBENCH_HOME = resolve(grant.env.NOTEBENCH_HOME);
  return {
    command: Deno.execPath(),
    args,
    ...Object.keys(env).length > 0 && { env },
    ...names && { env_vars: names.filter((name) => !(name in env)) },
  };
}

/** Takes the panel's address as well as the endpoint's. */
function remote(grant: Grant, address: string): Remote {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    throw usage("--url takes the address that `notebench serve` prints, starting with http:// or https://.");
  }
  return {
    url: `${url.origin}${url.pathname.replace(/(\/mcp)?\/?$/, "")}/mcp`,
    headers: { Authorization: `Bearer ${tokenFor(grant)}` },
  };
}

function warnings(format: ClientFormat, entry: Entry): string[] {
  if ("url" in entry) return ["It holds a token that opens this root, so keep it out of version control."];
  const { [GATEWAY_TOKEN]: token, ...env } = entry.env ?? {};
  const words = [entry.command, ...entry.args, ...Object.values(env)];
  const variable = words.flatMap((word) => format.variable?.exec(word)?.[0] ?? []).at(0);
  return [
    token !== undefined &&
    (token === format.reference?.(GATEWAY_TOKEN)
      ? `It only names the gateway's token, so start the client with ${GATEWAY_TOKEN} set.`
      : "It holds the gateway's token, so keep it out of version control."),
    variable !== undefined && `This client takes "${variable}" in a path for a variable. Use a folder without it.`,
    entry.env_vars && "Kernels get only the variables named in env and env_vars. Add any other that your code reads.",
    /[/\\]_npx[/\\]/.test(entry.command) &&
    "It points into the cache of npx, which may be cleared. Install notebench for an entry that lasts.",
  ].filter((warning) => typeof warning === "string");
}

export async function configCommand(client: string, options: SharedOptions & { url?: string }): Promise<number> {
  const format = CLIENTS.get(client);
  if (!format) {
    const known = [...CLIENTS.keys()].join(", ");
    throw usage(`There is no client ${JSON.stringify(client)}. Name one of ${known}.`);
  }
  const grant = grantFrom(options);
  const entry = options.url === undefined ? await launch(grant, format) : remote(grant, options.url);
  console.log(format.write(entry));
  console.error([`Add this to ${format.place}.`, ...warnings(format, entry)].join("\n"));
  return 0;
}
