/** Turns the options that commands share, and their environment variables, into a grant. */
import { dirname, resolve } from "node:path";
import { Failure } from "../../common/failure.ts";
import { type Grant, TOOL_SETS, type ToolSet } from "../../clients/grant.ts";
import { envWithoutToken } from "../../system/secrets.ts";
import { ownUmask } from "../../system/umask.ts";

export interface SharedOptions {
  readonly root?: string;
  readonly python?: string;
  readonly gateway?: string;
  readonly tools?: string;
  readonly "read-only"?: boolean;
  readonly "share-files"?: boolean;
}

export function usage(message: string): Failure {
  return new Failure("invalid_arguments", `${message} See \`notebench --help\`.`);
}

export function chosenRoot(options: SharedOptions): string | undefined {
  return options.root ?? (Deno.env.get("NOTEBENCH_ROOT") || undefined);
}

function rootFolder(given: string): string {
  let root: string | undefined;
  try {
    if (Deno.statSync(given).isDirectory) root = Deno.realPathSync(given);
  } catch {
    // Told below, in the same words as for a file.
  }
  if (root === undefined) throw usage(`The root ${JSON.stringify(given)} is not a folder. Give one with --root.`);
  if (dirname(root) === root) throw usage("The whole file system cannot be the root. Give a folder with --root.");
  return root;
}

function toolSets(list: string): ToolSet[] {
  return list.split(",").map((name) => {
    const set = TOOL_SETS.find((known) => known === name.trim());
    if (set) return set;
    throw usage(`--tools has ${JSON.stringify(name)}, but takes ${TOOL_SETS.join(", ")}.`);
  });
}

/** The gateway's URL with its token, which is the one in the URL or else the one that Jupyter's own clients take. */
function gatewayFrom(options: SharedOptions): string | undefined {
  const given = options.gateway ?? (Deno.env.get("NOTEBENCH_GATEWAY") || undefined);
  if (given === undefined) return undefined;
  const url = URL.canParse(given) ? new URL(given) : undefined;
  // What was given is not repeated, since it may hold a token.
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    throw usage("--gateway takes a URL that starts with http:// or https://.");
  }
  if (url.username || url.password) {
    throw usage("--gateway takes no user name or password. Put the gateway's token in JUPYTER_GATEWAY_AUTH_TOKEN.");
  }
  const token = url.searchParams.get("token") || Deno.env.get("JUPYTER_GATEWAY_AUTH_TOKEN");
  return url.origin + url.pathname + (token ? `?${new URLSearchParams({ token })}` : "");
}

export function grantFrom(options: SharedOptions, root: string = rootFolder(chosenRoot(options) ?? ".")): Grant {
  const env = envWithoutToken();
  const python = options.python || env.NOTEBENCH_PYTHON || undefined;
  const tools = options.tools ?? (env.NOTEBENCH_TOOLS || undefined);
  return {
    root,
    tools: tools === undefined ? undefined : toolSets(tools),
    readOnly: options["read-only"] ?? false,
    sharesFiles: options["share-files"],
    // A bare name is looked up on PATH later. A link is not followed: that would leave a virtual environment.
    python: python && /[/\\]/.test(python) ? resolve(python) : python,
    gateway: gatewayFrom(options),
    env,
    umask: ownUmask(),
  };
}
