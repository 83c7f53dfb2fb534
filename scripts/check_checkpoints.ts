/** `deno task test:checkpoints`: every kind of object, many more seeds, and kernels under a memory limit. */
import { ensureCondaPackages } from "./conda.ts";
import { cachePath } from "./project.ts";
import { ensureVenv } from "./python_env.ts";
import { run } from "./run.ts";
import { ANALYSIS_PACKAGES, ensureTestPythons } from "./test_pythons.ts";

// PyPI's PyTorch needs gigabytes of CUDA.
const torch = cachePath("torch");
await Promise.all([ensureTestPythons(), ensureCondaPackages(torch, ["python=3.13", "pytorch-cpu=2.14.1"])]);
const python = await ensureVenv("heavy", [...ANALYSIS_PACKAGES, "xgboost-cpu==3.2.0"], `${torch}/bin/python`);
await Deno.writeTextFile(
  cachePath("heavy/lib/python3.13/site-packages/torch.pth"),
  `${torch}/lib/python3.13/site-packages`,
);
const files = ["objects_test.ts", "replay_test.ts", "memory_check.ts"].map((name) => `tests/checkpoints/${name}`);
await run(Deno.execPath(), ["test", "-A", "--no-check", ...Deno.args.length > 0 ? Deno.args : files], {
  env: { NOTEBENCH_HEAVY_PYTHON: python, NOTEBENCH_SEEDS: Deno.env.get("NOTEBENCH_SEEDS") ?? "1-40" },
});
