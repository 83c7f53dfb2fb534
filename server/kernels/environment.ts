/** Learns the secrets that code has put into a kernel's environment, as `load_dotenv()` and `%env` do. */
import source from "../../kernel/notebench_probe/environment.py" with { type: "text" };
import { within } from "../common/delay.ts";
import { knownSecrets } from "../common/secrets/known_secrets.ts";
import type { Kernel } from "./kernel.ts";
import { Probe } from "./probe.ts";

/** Another program may have begun a long cell on the kernel just before. */
const PATIENCE_MS = 2_000;

const probe = new Probe({ environment: source });

/** For an idle kernel. One that cannot be asked, such as R's, is left with what its client's environment told. */
export async function learnKernelSecrets(kernel: Kernel): Promise<void> {
  if (kernel.reportsEnvironment || kernel.isBusy) return;
  const learning = probe.call<Record<string, string>>(kernel, "environment.variables")
    .then((variables) => knownSecrets.addEnvironment(variables), () => {});
  await within(PATIENCE_MS, learning);
}
