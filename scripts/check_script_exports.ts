/** `deno task test:scripts [NAME]`: runs the corpus's script exports beside their notebooks. */
import { runOnCorpus } from "./offline.ts";
import { ensureTestPythons } from "./test_pythons.ts";

await ensureTestPythons();
await runOnCorpus("tests/script_exports/main.ts", Deno.args);
