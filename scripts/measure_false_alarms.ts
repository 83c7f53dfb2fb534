/** `deno task bench:verify`: measures verify on the corpus. */
import { runOnCorpus } from "./offline.ts";
import { ensureTestPythons } from "./test_pythons.ts";

await ensureTestPythons();
await runOnCorpus("tests/false_alarms/main.ts");
