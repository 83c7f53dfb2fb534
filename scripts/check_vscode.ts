/** `deno task test:vscode`: packs the extension, installs it in code-server, and drives that in Chromium. */
import { join } from "node:path";
import { ensureCodeServer } from "../tests/vscode/install.ts";
import { build } from "./build.ts";
import { BUNDLE } from "./packaging/files.ts";
import { packForVscode, VSIX } from "./packaging/vscode_package.ts";
import { PROJECT } from "./python_env.ts";
import { run } from "./run.ts";
import { ensureTestPythons } from "./test_pythons.ts";

await Promise.all([ensureCodeServer(), ensureTestPythons(), build().then(packForVscode)]);
await run(Deno.execPath(), ["test", "-A", "--no-check", join(PROJECT, "tests", "vscode", "window_check.ts")], {
  env: { NOTEBENCH_VSIX: VSIX, NOTEBENCH_COMMAND: JSON.stringify([Deno.execPath(), "run", "-A", BUNDLE]) },
});
