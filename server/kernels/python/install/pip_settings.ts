/** pip's settings for reaching an index, translated for uv, which reads neither pip.conf nor PIP_*. */
import { join } from "node:path";
import { attempt, isFile, readText } from "../../../files/lenient.ts";
import { homeFolder, MACOS, splitPaths, under, WINDOWS } from "../platform.ts";
import type { Env } from "../request.ts";

type Settings = Record<string, string | undefined>;

const FILE_NAME = WINDOWS ? "pip.ini" : "pip.conf";

function systemFolders(env: Env): string[] {
  if (WINDOWS) return under(env.PROGRAMDATA, "pip");
  if (MACOS) return ["/Library/Application Support/pip"];
  return [...splitPaths(env.XDG_CONFIG_DIRS || "/etc/xdg").map((folder) => join(folder, "pip")), "/etc"];
}

function userFolders(env: Env): string[] {
  const home = homeFolder(env);
  if (WINDOWS) return [...under(home, "pip"), ...under(env.APPDATA, "pip")];
  return [
    ...under(home, ".pip"),
    ...under(env.XDG_CONFIG_HOME || under(home, ".config")[0], "pip"),
    ...(MACOS ? under(home, "Library", "Application Support", "pip") : []),
  ];
}

/** In pip's order, where a later file overrides an earlier one. */
function configFiles(env: Env, prefix?: string): string[] {
  const named = env.PIP_CONFIG_FILE;
  if (named === (WINDOWS ? "nul" : "/dev/null")) return [];
  const folders = [...systemFolders(env), ...(named && isFile(named) ? [] : userFolders(env)), ...under(prefix)];
  return [...folders.map((folder) => join(folder, FILE_NAME)), ...under(named)];
}

function settingName(spelling: string): string {
  return spelling.toLowerCase().replaceAll("_", "-").replace(/^--/, "").replace(/^default-timeout$/, "timeout");
}

/** Python's dialect of INI, in which an indented line continues a value. npm's parsers do not know that rule. */
function readSection(text: string, section: string): Settings {
  const settings: Settings = {};
  let inSection = false;
  let last: { name: string; indent: number } | undefined;
  for (const line of text.split(/\r?\n/).filter((line) => !/^\s*([#;]|$)/.test(line))) {
    const indent = line.search(/\S/);
    const header = /^\s*\[(.+)\]/.exec(line);
    const entry = /^\s*(.+?)\s*[=:](.*)$/.exec(line);
    if (last && indent > last.indent) settings[last.name] += ` ${line.trim()}`;
    else if (header) [inSection, last] = [header[1] === section, undefined];
    else if (entry && inSection) {
      last = { name: settingName(entry[1]), indent };
      settings[last.name] = entry[2].trim();
    }
  }
  return settings;
}

function pipSettings(env: Env, prefix?: string): Settings {
  const texts = configFiles(env, prefix).map((file) => readText(file) ?? "");
  const fromFiles = ["global", "install"].flatMap((section) => texts.map((text) => readSection(text, section)));
  const fromEnv = Object.entries(env).filter(([name, value]) => name.startsWith("PIP_") && value)
    .map(([name, value]) => [settingName(name.slice("PIP_".length)), value]);
  return Object.assign({}, ...fromFiles, Object.fromEntries(fromEnv));
}

/**
 * What makes uv use the index that pip would use in the environment at `prefix`. The user's own UV_* variables win.
 * Addresses go in variables and not in arguments, since they may hold passwords.
 */
export function uvSettings(env: Env, prefix?: string): { env: Env; args: string[] } {
  const pip = pipSettings(env, prefix);
  const list = (name: string): string[] => pip[name]?.split(/\s+/).filter(Boolean) ?? [];
  // pip passes over a folder that is missing, where uv would stop.
  const links = list("find-links").filter((link) => link.includes("://") || attempt(() => Deno.statSync(link)));
  const defaults: Settings = {
    UV_INDEX_URL: env.UV_DEFAULT_INDEX ? undefined : pip["index-url"]?.trim(),
    UV_EXTRA_INDEX_URL: list("extra-index-url").join(" "),
    UV_FIND_LINKS: links.join(","),
    UV_INSECURE_HOST: list("trusted-host").join(" "),
    UV_HTTP_TIMEOUT: pip.timeout && String(Math.ceil(Number(pip.timeout))),
    UV_HTTP_RETRIES: pip.retries,
    UV_KEYRING_PROVIDER: pip["keyring-provider"] === "subprocess" ? "subprocess" : undefined,
    SSL_CERT_FILE: env.REQUESTS_CA_BUNDLE,
  };
  const overrides: Settings = {
    SSL_CERT_FILE: pip.cert,
    SSL_CLIENT_CERT: pip["client-cert"],
    HTTP_PROXY: pip.proxy,
    HTTPS_PROXY: pip.proxy,
  };
  const given = (settings: Settings): Env => Object.fromEntries(Object.entries(settings).filter(([, v]) => v)) as Env;
  return {
    env: { ...given(defaults), ...env, ...given(overrides) },
    args: /^(1|y|yes|t|true|on)$/i.test(pip["no-index"]?.trim() ?? "") ? ["--no-index"] : [],
  };
}
