/** `deno task test:staleness [PART...]`: the long search for a false "fresh", and the same cases on other tools. */
import { runOnCorpus } from "./offline.ts";
import { ensureVenv } from "./python_env.ts";
import { run } from "./run.ts";
import { ANALYSIS_PACKAGES, ensureTestPythons } from "./test_pythons.ts";

const search = (programs: string, seeds: string): Promise<void> =>
  run(Deno.execPath(), ["test", "-A", "--no-check", "--filter", programs, "tests/staleness/differential_test.ts"], {
    env: { NOTEBENCH_SEEDS: Deno.env.get("NOTEBENCH_SEEDS") ?? seeds },
  });

const PARTS: Record<string, () => Promise<void>> = {
  plain: () => search("plain Python", "1-100"),
  libraries: () => search("data libraries", "1-100"),
  corpus: () => runOnCorpus("tests/staleness/corpus.ts"),
  cost: () => runOnCorpus("tests/bench/stale_corpus.ts"),
  async peers() {
    const python = await ensureVenv("stale-peers", [...ANALYSIS_PACKAGES, "ipyflow-core==0.0.231", "marimo==0.26.1"]);
    await run(Deno.execPath(), ["run", "-A", "tests/staleness/peers.ts", python]);
  },
};

const unknown = Deno.args.find((name) => !(name in PARTS));
if (unknown !== undefined) throw new Error(`There is no part "${unknown}". There are ${Object.keys(PARTS).join(", ")}`);
await ensureTestPythons();
for (const name of Deno.args.length > 0 ? Deno.args : Object.keys(PARTS)) await PARTS[name]();
