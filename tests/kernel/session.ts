import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { venvFolder, venvProgram } from "../../scripts/python_env.ts";
import type { ExecuteReply, Kernel, KernelMessage, PreparedPython } from "../../server/kernels/kernel.ts";
import { startSidecar } from "../../server/kernels/sidecar/launch.ts";
import type { Output } from "../../server/common/notebook/format.ts";
import { OutputCollector } from "../../server/common/notebook/output_collector.ts";
import { PYTHON } from "../support/paths.ts";

/** IPython 9 and nothing else. */
export const BARE_PYTHON: string = venvProgram(venvFolder("ipython"), "python");
/** IPython 8 and nothing else, on the oldest supported Python at hand. */
export const OLD_PYTHON: string = venvProgram(venvFolder("ipython8"), "python");

const WAIT_MS = 30_000;

export function environmentFor(executable: string, home: string): Record<string, string> {
  return {
    PATH: `${dirname(executable)}:${Deno.env.get("PATH")}`,
    HOME: home,
    // Shared between tests, since matplotlib takes seconds to list the fonts.
    MPLCONFIGDIR: join(venvFolder("python"), "matplotlib"),
  };
}

/** Feeds a message to its cell's collector, and any display with an id to every cell's. */
export function collect(message: KernelMessage, own: OutputCollector, all: readonly OutputCollector[]): void {
  if (/^(display_data|update_display_data|execute_result)$/.test(message.type)) {
    for (const collector of all) collector.updateDisplay(message.content);
  }
  own.apply(message);
}

export class Cell {
  readonly collector = new OutputCollector();
  readonly messages: KernelMessage[] = [];
  reply!: Promise<ExecuteReply>;
  onChange = () => {};

  /** `all` are the collectors whose displays this cell may update. */
  start(kernel: Kernel, code: string, options: Required<RunOptions>, all = [this.collector]): this {
    this.reply = kernel.execute(code, {
      ...options,
      onMessage: (message) => {
        this.messages.push(message);
        collect(message, this.collector, all);
        this.onChange();
      },
    });
    return this;
  }

  get outputs(): Output[] {
    return this.collector.outputs();
  }

  /** Each output as its kind and text, such as `stdout: 1\n`, `execute_result: 2` or `error: NameError`. */
  get shown(): string[] {
    return this.outputs.map((output) => {
      const { name, output_type, text, ename, data } = output as Record<string, unknown>;
      const plain = (data as Record<string, unknown> | undefined)?.["text/plain"];
      return `${name ?? output_type}: ${[text ?? ename ?? plain].flat().join("")}`;
    });
  }

  /** Waits for a message that passes the test. */
  async until(test: (message: KernelMessage) => boolean): Promise<KernelMessage> {
    const { promise, resolve, reject } = Promise.withResolvers<KernelMessage>();
    const timer = setTimeout(() => reject(new Error(`Still waiting after: ${JSON.stringify(this.shown)}`)), WAIT_MS);
    this.onChange = () => {
      const found = this.messages.find(test);
      if (found) resolve(found);
    };
    this.onChange();
    try {
      return await promise;
    } finally {
      clearTimeout(timer);
      this.onChange = () => {};
    }
  }

  untilPrinted(text: string): Promise<KernelMessage> {
    return this.until(({ type, content }) => type === "stream" && String(content.text).includes(text));
  }
}

export interface SessionOptions extends Partial<PreparedPython> {
  /** Written before the start, by their paths from the notebook's folder. The home folder is `../home`. */
  readonly files?: Record<string, string>;
}

interface RunOptions {
  readonly storeHistory?: boolean;
  readonly allowStdin?: boolean;
}

/** A real kernel in a folder of its own. */
export class Session {
  kernel!: Kernel;
  readonly #root = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "notebench-kernel-" }));
  readonly folder = join(this.#root, "数据 1");
  readonly #collectors: OutputCollector[] = [];

  static async open({ executable = PYTHON, env, supplement, files = {} }: SessionOptions = {}): Promise<Session> {
    const session = new Session();
    Deno.mkdirSync(session.folder);
    for (const [name, text] of Object.entries(files)) {
      Deno.mkdirSync(dirname(join(session.folder, name)), { recursive: true });
      Deno.writeTextFileSync(join(session.folder, name), text);
    }
    env = { ...environmentFor(executable, join(session.#root, "home")), ...env };
    try {
      session.kernel = await startSidecar({ executable, env, supplement }, session.folder);
    } catch (error) {
      Deno.removeSync(session.#root, { recursive: true });
      throw error;
    }
    return session;
  }

  start(code: string, { storeHistory = true, allowStdin = false }: RunOptions = {}): Cell {
    const cell = new Cell();
    this.#collectors.push(cell.collector);
    return cell.start(this.kernel, code, { storeHistory, allowStdin }, this.#collectors);
  }

  async run(code: string, options?: RunOptions): Promise<Cell> {
    const cell = this.start(code, options);
    await cell.reply;
    return cell;
  }

  async shows(code: string, expected: string[], options?: RunOptions): Promise<void> {
    const cell = await this.run(code, options);
    assert.deepEqual(cell.shown, expected, `${code}\ngave ${JSON.stringify(cell.outputs).slice(0, 4000)}`);
  }

  /** The text of the code's result, which must be its only output. */
  async value(code: string): Promise<string> {
    const { shown, outputs } = await this.run(code);
    assert.match(shown.join("\0"), /^execute_result: [^\0]*$/, `${code}\ngave ${JSON.stringify(outputs)}`);
    return shown[0].replace("execute_result: ", "");
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.kernel.shutdown();
    Deno.removeSync(this.#root, { recursive: true });
  }
}

/** Declares a test that runs on IPython 9 and on IPython 8, neither with ipykernel at hand. */
export function testOnBothIPythons(name: string, test: (session: Session) => Promise<void>): void {
  for (const [version, executable] of [["9", BARE_PYTHON], ["8", OLD_PYTHON]]) {
    Deno.test(`${name} (IPython ${version})`, async () => {
      await using session = await Session.open({ executable });
      await test(session);
    });
  }
}

/** The kernel limits its messages in each tick of 40 ms, so a slower machine sends more. */
export function ticksSince(started: number): number {
  return (performance.now() - started) / 40;
}
