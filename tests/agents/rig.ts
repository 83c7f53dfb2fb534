/** Runs an agent's own program with an empty home, a placeholder key, and the entry that `notebench config` prints. */
import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { succeed } from "../packaging/installed.ts";
import { PYTHON } from "../support/paths.ts";
import { PROGRAMS } from "./install.ts";
import { ScriptedModel, type Step } from "./model.ts";

const PATIENCE_MS = 180_000;

assert.deepEqual(
  Deno.networkInterfaces().filter(({ name }) => name !== "lo"),
  [],
  "These programs may reach only loopback. Run them by `deno task test:agents`.",
);

/** Active when the entry is asked for, and not when the agent starts. */
export const ENVIRONMENT = dirname(dirname(PYTHON));

/** Saves the entry where the client looks for it. The path is from the root. */
export async function configure(box, client, path, ...args) {
  const env = { ...box.env, NOTEBENCH_PYTHON: "", VIRTUAL_ENV: ENVIRONMENT };
  box.write(path, await succeed([...box.command, "config", client, ...args], { cwd: box.root, env }));
}

/** All that the program printed. It must succeed. */
export async function launch(box, program, args, env = {}) {
  const home = join(box.folder, "user");
  Deno.mkdirSync(home, { recursive: true });
  const { code, stdout, stderr } = await new Deno.Command(PROGRAMS[program], {
    args,
    cwd: box.root,
    clearEnv: true,
    env: { HOME: home, PATH: Deno.env.get("PATH"), NO_COLOR: "1", DO_NOT_TRACK: "1", ...env },
    stdin: "null",
    signal: AbortSignal.timeout(PATIENCE_MS),
  }).output();
  const said = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes)).join("");
  assert.equal(code, 0, said);
  return said;
}

async function converse(
  steps: Step[],
  awaited: string,
  start: (url: string) => Promise<string>,
): Promise<ScriptedModel> {
  await using model = new ScriptedModel(steps, awaited);
  const said = await start(model.url);
  assert.ok(model.results.length >= steps.length, said);
  return model;
}

export const CLAUDE_CODE = {
  configure: (box, ...args) => configure(box, "claude-code", ".mcp.json", ...args),
  ask: (box, steps: Step[], { env = {}, awaited = "" } = {}) =>
    converse(
      steps,
      awaited,
      (url) =>
        launch(box, "claude", ["-p", "Go", "--mcp-config", ".mcp.json", "--allowedTools", "mcp__notebench"], {
          ANTHROPIC_BASE_URL: url,
          ANTHROPIC_API_KEY: "placeholder",
          CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
          MCP_CONNECTION_NONBLOCKING: "false",
          MCP_CONNECT_TIMEOUT_MS: String(PATIENCE_MS),
          ...env,
        }),
    ),
};

export const CODEX = {
  configure: (box, ...args) => configure(box, "codex", "../user/.codex/config.toml", ...args),
  /** `codex exec` refuses what it would ask a person about, unless that `isApproved` beforehand. */
  ask: (box, steps: Step[], { env = {}, awaited = "", isApproved = true } = {}) =>
    converse(steps, awaited, (url) => {
      const settings = [
        'model_provider="scripted"',
        `model_providers.scripted={name="scripted",base_url="${url}/v1",wire_api="responses",env_key="MODEL_KEY"}`,
        // Otherwise it starts without a server that takes over a second, as any may on a busy machine.
        "mcp_optional_startup_grace_ms=0",
        "analytics.enabled=false",
        "feedback.enabled=false",
        "check_for_update_on_startup=false",
        'otel.metrics_exporter="none"',
        ...isApproved ? ['mcp_servers.notebench.default_tools_approval_mode="approve"'] : [],
      ];
      const args = ["exec", "--skip-git-repo-check", ...settings.flatMap((setting) => ["-c", setting]), "Go"];
      return launch(box, "codex", args, { MODEL_KEY: "placeholder", ...env });
    }),
};
