import { parseArgs, type ParseArgsOptionsConfig } from "node:util";
import { grantFrom, usage } from "./server/doors/cli/options.ts";
import { asFailure } from "./server/common/failure.ts";
import { VERSION } from "./server/common/version.ts";

const TEXT = { type: "string" } as const;
const FLAG = { type: "boolean" } as const;
const COMMON = { root: TEXT, python: TEXT, gateway: TEXT } as const;
const GRANT = { tools: TEXT, "read-only": FLAG } as const;
const SERVE = {
  ...GRANT,
  "share-files": FLAG,
  host: TEXT,
  port: TEXT,
  "tls-cert": TEXT,
  "tls-key": TEXT,
  "public-url": TEXT,
  "behind-tls-proxy": FLAG,
  embedded: FLAG,
  editor: FLAG,
} as const;
const USAGE_STATUS = 2;

/** Every command takes --root, --python and --gateway, so that one set of options serves for all. */
function parse<const Options extends ParseArgsOptionsConfig>(args: string[], options: Options, operand?: string) {
  try {
    const parsed = parseArgs({ args, options: { ...COMMON, ...options }, allowPositionals: true });
    if (operand === "any") return parsed;
    const extra = operand?.endsWith(" or more") ? undefined : parsed.positionals[operand ? 1 : 0];
    if (extra !== undefined) throw new Error(`Unexpected argument '${extra}'`);
    if (operand && operand !== "path" && parsed.positionals.length === 0) throw new Error(`Name one ${operand}`);
    return parsed;
  } catch (error) {
    throw usage(`${(error as Error).message.split(/\.\s/)[0]}.`);
  }
}

/** Each command loads only what it needs: an MCP client waits for `mcp` and `host` to start. */
async function main(all: string[]): Promise<number> {
  const [command, ...args] = all;
  if (all.some((arg) => arg === "--help" || arg === "-h")) {
    console.log((await import("./server/doors/cli/help.ts")).helpFor(command));
    return 0;
  }
  switch (command) {
    case "--version":
      console.log(`notebench ${VERSION}`);
      return 0;
    case "mcp": {
      const { values } = parse(args, GRANT);
      const { Pipe } = await import("./server/doors/host/pipe.ts");
      await (await import("./server/system/self.ts")).noteClient();
      await new Pipe(grantFrom(values)).run();
      return 0;
    }
    case "serve":
      return await (await import("./server/doors/cli/serve.ts")).serveCommand(parse(args, SERVE).values);
    case "config": {
      const { values, positionals } = parse(args, { ...GRANT, url: TEXT }, "client");
      return await (await import("./server/doors/cli/config.ts")).configCommand(positionals[0], values);
    }
    case "host":
      await (await import("./server/doors/host/listen.ts")).runHost();
      return 0;
    case "reaper":
      await (await import("./server/kernels/remote/reaper.ts")).runReaper();
      return 0;
    case "draw-vega":
      return await (await import("./server/doors/cli/draw_vega.ts")).drawVegaCommand();
    case "run": {
      const { joinPairs, RUN_OPTIONS, runCommand } = await import("./server/doors/cli/run.ts");
      const { values, positionals } = parse(joinPairs(args), RUN_OPTIONS, "notebook or more");
      return await runCommand(positionals, values);
    }
    case "verify": {
      const { values, positionals } = parse(
        args,
        { json: FLAG, lax: FLAG, clean: FLAG, jobs: TEXT, timeout: TEXT },
        "notebook or more",
      );
      return await (await import("./server/doors/cli/verify.ts")).verifyCommand(positionals, values);
    }
    case "export": {
      const options = { format: TEXT, output: TEXT, overwrite: FLAG, "no-input": FLAG, title: TEXT };
      const { values, positionals } = parse(args, options, "notebook");
      return await (await import("./server/doors/cli/export.ts")).exportCommand(positionals[0], values);
    }
    case "diff": {
      const { values, positionals } = parse(args, {}, "any");
      return await (await import("./server/doors/cli/diff.ts")).diffCommand(positionals, values);
    }
    case "merge": {
      const { values, positionals } = parse(args, {}, "notebook or more");
      return await (await import("./server/doors/cli/merge.ts")).mergeCommand(positionals, values);
    }
    case "git": {
      const { values, positionals } = parse(args, { strip: FLAG }, "any");
      return await (await import("./server/doors/cli/git.ts")).gitCommand(positionals, values);
    }
    case "import": {
      const { values, positionals } = parse(args, { output: TEXT }, "script");
      return await (await import("./server/doors/cli/import.ts")).importCommand(positionals[0], values);
    }
    case "deps": {
      const { values, positionals } = parse(args, { write: FLAG }, "notebook");
      return await (await import("./server/doors/cli/deps.ts")).depsCommand(positionals[0], values);
    }
    case "fix-kernel": {
      const { values, positionals } = parse(args, {}, "notebook or more");
      return await (await import("./server/doors/cli/fix_kernel.ts")).fixKernelCommand(positionals, values);
    }
    case "forget": {
      const { values, positionals } = parse(args, {}, "notebook");
      return await (await import("./server/doors/cli/forget.ts")).forgetCommand(positionals[0], values);
    }
    case "status": {
      const { values } = parse(args, { json: FLAG });
      return await (await import("./server/doors/cli/host_commands.ts")).statusCommand(values.json === true);
    }
    case "stop":
      parse(args, {});
      return await (await import("./server/doors/cli/host_commands.ts")).stopCommand();
    case "doctor":
      return await (await import("./server/doors/cli/doctor.ts")).doctor(grantFrom(parse(args, {}).values));
    default: {
      // A mistyped command would otherwise pass for a path, and its arguments be blamed.
      if (args.length > 0 && /^[a-z]+$/.test(command) && !(await import("./server/files/stat.ts")).exists(command)) {
        throw usage(`There is no command, folder or notebook ${JSON.stringify(command)}.`);
      }
      const { values, positionals } = parse(all, SERVE, "path");
      return await (await import("./server/doors/cli/serve.ts")).openCommand(positionals[0], values);
    }
  }
}

try {
  Deno.exit(await main(Deno.args));
} catch (error) {
  const failure = asFailure(error);
  console.error(`notebench: ${failure}`);
  if (failure.code === "internal_error") console.error(failure.cause);
  Deno.exit(failure.code === "invalid_arguments" ? USAGE_STATUS : 1);
}
