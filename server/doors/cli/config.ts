/** `notebench config CLIENT`: the entry that makes an MCP client launch, or reach, this installation. */
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Grant } from "../../clients/grant.ts";
import { tokenFor } from "../http/credentials.ts";
import { pythonVariables, settingNames } from "./entry_python.ts";
import { grantFrom, type SharedOptions, usage } from "./options.ts";

type Launch = { command: string; args: string[]; env?: Record<string, string>; env_vars?: string[] };
type Remote = { url: string; headers: Record<string, string> };
type Entry = Launch | Remote;

interface ClientFormat {
  readonly place: string;
  /** What it takes for the start of a variable in any text, with no way to escape it. */
  readonly variable?: RegExp;
  /** The text for which it puts the value of one of its own variables. */
  readonly reference?: (name: string) => string;
  /** Whether it passes on only the variables that the entry names. */
  readonly takesVariableNames?: boolean;
  write(entry: Entry): string;
}

const GATEWAY_TOKEN = "JUPYTER_GATEWAY_AUTH_TOKEN";
const BRACED_VARIABLE = /\$\{/;

const CLIENTS = new Map<string, ClientFormat>(Object.entries({
  "claude-code": {
    place: ".mcp.json in the project",
    variable: BRACED_VARIABLE,
    reference: (name: string) => `\${${name}:-}`,
    write: (entry: Entry) => json("mcpServers", withType(entry)),
  },
  "claude-desktop": {
    place: "claude_desktop_config.json (Settings, Developer, Edit Config)",
    write: (entry: Entry) => json("mcpServers", "url" in entry ? throughBridge(entry) : entry),
  },
  cursor: {
    place: ".cursor/mcp.json in the project, or ~/.cursor/mcp.json",
    variable: BRACED_VARIABLE,
    reference: (name: string) => `\${env:${name}}`,
    write: (entry: Entry) => json("mcpServers", "url" in entry ? entry : withType(entry)),
  },
  vscode: {
    place: ".vscode/mcp.json in the project",
    variable: BRACED_VARIABLE,
    reference: (name: string) => `\${env:${name}}`,
    write: (entry: Entry) => json("servers", withType(entry)),
  },
  codex: { place: "~/.codex/config.toml", takesVariableNames: true, write: codexTable },
  gemini: {
    place: ".gemini/settings.json in the project, or in your home folder",
    variable: /\$[{\w]/,
    reference: (name: string) => `\${${name}}`,
    write: (entry: Entry) => json("mcpServers", "url" in entry ? withType(entry) : entry),
  },
  opencode: {
    place: "opencode.json in the project, or in ~/.config/opencode",
    variable: /\{(env|file):/,
    reference: (name: string) => `{env:${name}}`,
    write: (entry: Entry) => json("mcp", opencodeEntry(entry)),
  },
  dsh: { place: "$DSH_HOME/cordis.patch.yml, or a profile's own", write: dshRow },
}));

function json(section: string, entry: object): string {
  return JSON.stringify({ [section]: { notebench: entry } }, null, 2);
}

function withType(entry: Entry): object {
  return { type: "url" in entry ? "http" : "stdio", ...entry };
}

function opencodeEntry(entry: Entry): object {
  if ("url" in entry) return { type: "remote", ...entry, oauth: false };
  return { type: "local", command: [entry.command, ...entry.args], environment: entry.env };
}

/** Claude Desktop's file can only launch programs. The bridge fills in the variable, which keeps the token out of `ps`. */
function throughBridge({ url, headers }: Remote): Launch {
  const plain = url.startsWith("http:") ? ["--allow-http"] : [];
  return {
    command: "npx",
    args: ["-y", "mcp-remote@0.18.3", url, ...plain, "--header", "Authorization:${NOTEBENCH_AUTHORIZATION}"],
    env: { NOTEBENCH_AUTHORIZATION: headers.Authorization },
  };
}

/** JSON's strings and lists are also TOML's and YAML's, once the characters that those forbid are escaped. */
function inline(value: string | string[] | Record<string, string>, separator: string): string {
  if (typeof value === "string") {
    const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
    return JSON.stringify(value).replace(/[\x7f-\x9f\u2028\u2029]/g, escape);
  }
  if (Array.isArray(value)) return `[${value.map((item) => inline(item, separator)).join(", ")}]`;
  return `{ ${fields(value, separator).join(", ")} }`;
}

function fields(table: Record<string, string | string[] | Record<string, string>>, separator: string): string[] {
  return Object.entries(table).map(([key, value]) => `${key}${separator}${inline(value, separator)}`);
}

function codexTable(entry: Entry): string {
  const table = "url" in entry ? { url: entry.url, http_headers: entry.headers } : entry;
  return ["[mcp_servers.notebench]", ...fields(table, " = ")].join("\n");
}

function dshRow(entry: Entry): string {
  const config = { serverName: "notebench", transport: "url" in entry ? "streamable-http" : "stdio", ...entry };
  return [
    "- insert:",
    "    - id: notebench-mcp",
    '      name: "@deepseek-ai/dsh-mcp-client"',
    "      config:",
    ...fields(config, ": ").map((line) => `        ${line}`),
  ].join("\n");
}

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
