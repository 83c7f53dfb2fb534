import { maskSecretsNow } from "../common/secrets/mask.ts";
import { withUmask } from "../system/umask.ts";
import { encodeFrame, type Frame, FrameDecoder } from "./frames.ts";
import type { KernelExit } from "./kernel.ts";
import { lastWordsIn } from "./last_words.ts";

export interface KernelCommand {
  readonly executable: string;
  readonly args: string[];
  readonly cwd: string;
  /** The whole environment. */
  readonly env: Record<string, string>;
  /** The client's. Without one, the process inherits this one's. */
  readonly umask?: number;
}

const WINDOWS = Deno.build.os === "windows";
const LOG_CHARACTERS = 40_000;
/** How long to read on after the process has ended, where something that it started holds its pipes open. */
const DRAIN_MS = 250;
/** Except on Windows this only backs up the guard, which uses force after a second and also finds stray descendants. */
const STOP_MS = WINDOWS ? 2000 : 10_000;

/** A process that exchanges frames on its stdin and stdout, and leads a process group that ends with it. */
export class KernelProcess {
  /** Resolves once the process has ended and all that it sent has been delivered. */
  readonly ended: Promise<KernelExit>;
  readonly #child: Deno.ChildProcess;
  readonly #writer: WritableStreamDefaultWriter<Uint8Array>;
  #log = "";
  #exited = false;

  /** Throws if the program cannot be started. */
  constructor({ executable, umask, ...options }: KernelCommand, onFrame: (frame: Frame) => void) {
    const command = new Deno.Command(executable, {
      ...options,
      clearEnv: true,
      // A session of its own keeps the terminal's Ctrl-C from it. On Windows its own programs would open windows.
      detached: !WINDOWS,
      stdin: "piped",
      stdout: "piped",
      stderr: "piped",
    });
    this.#child = withUmask(umask, () => command.spawn());
    this.#child.ref();
    this.#writer = this.#child.stdin.getWriter();
    this.ended = this.#watch(onFrame);
  }

  /** A write to a process that has died is dropped: `ended` tells of that. */
  write(frame: Frame): void {
    this.#writer.write(encodeFrame(frame)).catch(() => {});
  }

  interrupt(): void {
    if (WINDOWS) this.write({ type: "interrupt_request", content: {} });
    else if (!this.#exited) this.#signal("SIGINT");
  }

  /** The end of its input tells the process to exit, just as when the host dies. */
  async stop(): Promise<void> {
    this.#writer.close().catch(() => {});
    const force = setTimeout(() => this.#exited || this.#signal("SIGKILL"), STOP_MS);
    await this.ended;
    clearTimeout(force);
  }

  async #watch(onFrame: (frame: Frame) => void): Promise<KernelExit> {
    const frames = new FrameDecoder(onFrame, (line) => this.#addToLog(line));
    const text = new TextDecoder();
    const [stdout, stderr] = [this.#child.stdout.getReader(), this.#child.stderr.getReader()];
    const drained = Promise.all([
      readAll(stdout, (chunk) => frames.push(chunk)),
      readAll(stderr, (chunk) => this.#addToLog(text.decode(chunk, { stream: true }))),
    ]);
    const { code, signal } = await this.#child.status;
    this.#exited = true;
    if (!WINDOWS) this.#signal("SIGKILL");
    this.#writer.abort().catch(() => {});
    const giveUp = setTimeout(() => Promise.allSettled([stdout.cancel(), stderr.cancel()]), DRAIN_MS);
    await drained;
    clearTimeout(giveUp);
    return {
      reason: signal ? `was killed by ${signal}` : `exited with status ${code}`,
      log: lastWordsIn(maskSecretsNow(this.#log)),
    };
  }

  #addToLog(text: string): void {
    this.#log = (this.#log + text).slice(-LOG_CHARACTERS).toWellFormed();
  }

  #signal(signal: Deno.Signal): void {
    try {
      Deno.kill(WINDOWS ? this.#child.pid : -this.#child.pid, signal);
    } catch {
      // Nothing is left of the group.
    }
  }
}

async function readAll(
  reader: ReadableStreamDefaultReader<Uint8Array>,
  onChunk: (chunk: Uint8Array) => void,
): Promise<void> {
  for (let next = await reader.read(); !next.done; next = await reader.read()) onChunk(next.value);
}
