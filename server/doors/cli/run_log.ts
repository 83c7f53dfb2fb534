/** Passes on what cells print while they run, for `--log-output`, `--stdout-file` and `--stderr-file`. */
import { encode } from "../../common/bytes.ts";
import { isRecord } from "../../common/is_record.ts";
import { joinText } from "../../common/notebook/format.ts";
import type { OutputMessage } from "../../common/notebook/output_collector.ts";
import { maskSecrets } from "../../common/secrets/mask.ts";
import { usage } from "./options.ts";
import { pipe } from "./pipe.ts";
import type { RunOptions } from "./run_options.ts";

type Destination = Pick<Deno.FsFile, "write">;

function openLog(path: string): Destination {
  if (path === "-") return Deno.stdout;
  try {
    return Deno.openSync(path, { write: true, create: true, truncate: true });
  } catch (error) {
    throw usage(`Cannot write to ${JSON.stringify(path)}: ${(error as Error).message}.`);
  }
}

export class RunLog {
  readonly #isShown: boolean;
  readonly #files = new Map<unknown, Destination>();
  /** Each stream's unfinished line, which may end in half of a secret. */
  readonly #held = new Map<unknown, string>();
  #written = Promise.resolve();
  #failure?: unknown;

  constructor({ "log-output": isShown = false, "stdout-file": stdout, "stderr-file": stderr }: RunOptions) {
    this.#isShown = isShown;
    if (stdout) this.#files.set("stdout", openLog(stdout));
    if (stderr) this.#files.set("stderr", stderr === stdout ? this.#files.get("stdout")! : openLog(stderr));
  }

  take({ type, content: { name, text, data } }: OutputMessage): void {
    if (type === "stream") {
      const file = this.#files.get(name);
      if (file) this.#write(file, () => String(text));
      if (!this.#isShown) return;
      const [held, fresh] = [this.#held.get(name) ?? "", String(text)];
      const end = Math.max(fresh.lastIndexOf("\n"), fresh.lastIndexOf("\r")) + 1;
      if (end > 0) this.#show(held + fresh.slice(0, end));
      this.#held.set(name, end > 0 ? fresh.slice(end) : held + fresh);
    } else if (type === "execute_input") this.#endLines();
    else if ((type === "execute_result" || type === "display_data") && isRecord(data) && data["text/plain"]) {
      this.#endLines();
      this.#show(`${joinText(data["text/plain"])}\n`);
    }
  }

  /** Fails if something could not be written. */
  async finish(): Promise<void> {
    this.#endLines();
    await this.#written;
    if (this.#failure) throw this.#failure;
  }

  #endLines(): void {
    for (const text of this.#held.values()) if (text) this.#show(`${text}\n`);
    this.#held.clear();
  }

  #show(text: string): void {
    if (this.#isShown) this.#write(Deno.stderr, () => maskSecrets(text));
  }

  #write(destination: Destination, text: () => string | Promise<string>): void {
    this.#written = this.#written.then(async () => pipe([encode(await text())], destination))
      .catch((error) => void (this.#failure ??= error));
  }
}
