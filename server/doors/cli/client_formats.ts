/** How each MCP client's settings spell the entry for a server. */

export type Launch = { command: string; args: string[]; env?: Record<string, string>; env_vars?: string[] };
export type Remote = { url: string; headers: Record<string, string> };
export type Entry = Launch | Remote;

export interface ClientFormat {
  readonly place: string;
  /** What it takes for the start of a variable in any text, with no way to escape it. */
  readonly variable?: RegExp;
  /** The text for which it puts the value of one of its own variables. */
  readonly reference?: (name: string) => string;
  /** Whether it passes on only the variables that the entry names. */
  readonly takesVariableNames?: boolean;
  write(entry: Entry): string;
}

const BRACED_VARIABLE = /\$\{/;

export const CLIENTS = new Map<string, ClientFormat>(Object.entries({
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
