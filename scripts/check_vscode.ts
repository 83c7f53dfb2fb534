/** `deno task test:vscode`: packs the extension, installs it in code-server, and drives that in Chromium. */
import { ensureCodeServer } from "../tests/vscode/install.ts";
import { build } from "./build.ts";
import { packForVscode, VSIX } from "./packaging/vscode_package.ts";
import { checksIn, runSuite } from "./suite.ts";
import { ensureTestPythons } from "./test_pythons.ts";

await Promise.all([ensureCodeServer(), ensureTestPythons(), build().then(packForVscode)]);
await runSuite(checksIn("vscode"), { inTurn: true, env: { NOTEBENCH_VSIX: VSIX } });
