/** Installs the agents' own programs in .cache/agents. */
import { join } from "node:path";
import { replaceFile } from "../../scripts/packaging/files.ts";
import { cachePath, installOnce } from "../../scripts/project.ts";
import { run } from "../../scripts/run.ts";

const FOLDER = cachePath("agents");
const PLATFORM = `linux-${Deno.build.arch === "aarch64" ? "arm64" : "x64"}`;

/** Claude Code and opencode are named by the packages of their binaries, which their install scripts would copy. */
const PACKAGES = {
  [`@anthropic-ai/claude-code-${PLATFORM}`]: "2.1.358",
  "@google/gemini-cli": "0.72.0",
  "@openai/codex": "0.177.4",
  [`opencode-${PLATFORM}`]: "1.19.5",
};

export const PROGRAMS = {
  claude: join(FOLDER, "node_modules", "@anthropic-ai", `claude-code-${PLATFORM}`, "claude"),
  codex: join(FOLDER, "node_modules", ".bin", "codex"),
  gemini: join(FOLDER, "node_modules", ".bin", "gemini"),
  opencode: join(FOLDER, "node_modules", `opencode-${PLATFORM}`, "bin", "opencode"),
};

export async function ensureAgents(): Promise<void> {
  const manifest = JSON.stringify({ private: true, dependencies: PACKAGES });
  await installOnce(FOLDER, manifest, async () => {
    console.error("Installing .cache/agents");
    replaceFile(join(FOLDER, "package.json"), manifest);
    const quiet = ["--loglevel=error", "--no-audit", "--no-fund", "--no-update-notifier"];
    await run("npm", ["install", "--ignore-scripts", ...quiet], { cwd: FOLDER });
  });
}
