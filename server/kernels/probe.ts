import dispatch from "../../kernel/notebench_probe/dispatch.py" with { type: "text" };
import { Failure } from "../common/failure.ts";
import { digestOfLong } from "../common/notebook/digest.ts";
import type { ExecuteReply, Kernel } from "./kernel.ts";

/** One value of an `execute_reply`'s `user_expressions`. */
interface Evaluated {
  readonly status: "ok" | "error";
  readonly data?: { readonly "text/plain"?: string };
  readonly ename?: string;
  readonly evalue?: string;
}

/** ipykernel aborts what is queued behind a cell that fails. */
const ATTEMPTS = 5;
/** The answer of a kernel that was sent no text, and has no sound compiled copy. */
const UNCOMPILED = '{"uncompiled":true}';
const MODULES = '__import__("sys").modules';
const languages = new WeakMap<Kernel, Promise<string>>();

/** The kernel's language in lower case. The first call waits behind whatever the kernel is running. */
export function kernelLanguage(kernel: Kernel): Promise<string> {
  let language = languages.get(kernel);
  if (!language) {
    language = kernel.request("kernel_info_request", {})
      .then(({ language_info }) => String((language_info as { name?: string })?.name ?? "unknown").toLowerCase());
    languages.set(kernel, language);
    language.catch(() => languages.delete(kernel));
  }
  return language;
}

/**
 * Python modules from `kernel/`, whose functions can be called on any Python kernel.
 *
 * A call is a user expression of an empty, silent execution. So it is not counted, stored or broadcast, and sets no
 * name. The modules are sent once, and stay in `sys.modules` under a name that is a digest of their text.
 */
export class Probe {
  readonly #sources: string;
  readonly #naming: Promise<unknown>;
  #package = "";
  readonly #loadedOn = new WeakSet<Kernel>();

  /** Takes each module's text by its name. A module may import those before it, with `from .name import ...`. */
  constructor(sources: Readonly<Record<string, string>>) {
    this.#sources = JSON.stringify(sources);
    this.#naming = digestOfLong(dispatch + this.#sources)
      .then((digest) => this.#package = literal(`_notebench_probe_${digest}`));
  }

  /**
   * Calls `module.function` with keyword arguments, and gives what it returns. Both are JSON. A kernel takes requests in
   * turn, so this waits for as long as a cell runs. Fails with `kernel_unavailable` if the kernel is not Python's or
   * the call is interrupted, and with `kernel_died`.
   */
  async call<Result>(kernel: Kernel, target: string, args: object = {}): Promise<Result> {
    const language = await kernelLanguage(kernel);
    if (language !== "python") {
      throw new Failure("kernel_unavailable", `This needs a Python kernel, and this one's language is ${language}.`, {
        forPerson: {
          en: "This needs a Python kernel.",
          zh: "此功能需要 Python 内核。",
        },
      });
    }
    await this.#naming;
    // Reading the text would take such a kernel a quarter as long as loading it.
    let sendsText = !kernel.keepsProbes;
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const wasLoaded = this.#loadedOn.has(kernel);
      const host = wasLoaded ? this.#loaded : this.#loader({ sendsText });
      const result = await evaluate(kernel, host + invocation(target, args));
      if (!result) continue;
      if (result.data?.["text/plain"] === UNCOMPILED) {
        sendsText = true;
        continue;
      }
      if (result.status === "ok") {
        this.#loadedOn.add(kernel);
        return unwrap(target, result) as Result;
      }
      if (result.ename === "KeyboardInterrupt") throw interrupted();
      // A kernel that was restarted in place has lost the modules.
      if (!wasLoaded) throw cannotLoad(target, result);
      this.#loadedOn.delete(kernel);
    }
    throw new Failure("kernel_unavailable", "The kernel does not evaluate expressions. Try again, or use run_code.");
  }

  /**
   * Calls a function beside whatever runs on a kernel that `canPeek`. A probe is either called or peeked at, never both,
   * since two threads must not load it at once.
   */
  async peek<Result>(kernel: Kernel, target: string, args: object): Promise<Result> {
    await this.#naming;
    const host = this.#loadedOn.has(kernel) ? this.#loaded : this.#loader({ sendsText: true });
    const expression = host + invocation(target, args, "peek");
    const result = await kernel.request("peek_request", { expression }) as unknown as Evaluated;
    if (result.status !== "ok") throw cannotLoad(target, result);
    this.#loadedOn.add(kernel);
    return unwrap(target, result) as Result;
  }

  /**
   * A call as one of an execution's `user_expressions`, for a kernel that has answered one already. What it prints
   * belongs to that execution.
   */
  expression(target: string, args: object): string {
    return this.#loaded + invocation(target, args, "peek");
  }

  get #loaded(): string {
    return `${MODULES}[${this.#package}]`;
  }

  /** An expression for the package. It reaches built-ins through their module, as a cell may have taken their names. */
  #loader({ sendsText }: { sendsText: boolean }): string {
    const install = `__import__("builtins").exec(${literal(dispatch)}, package.__dict__) or ` +
      `package.install(package, ${sendsText ? literal(this.#sources) : "None"})`;
    return `(${MODULES}.get(${this.#package}) or ` +
      `(lambda package: ${install})(__import__("types").ModuleType(${this.#package})))`;
  }
}

/** What an {@link Probe.expression} of this name gave. Undefined if it was not evaluated, or failed. */
export function answerIn<Result>(reply: ExecuteReply | undefined, name: string): Result | undefined {
  const result = (reply?.user_expressions as Record<string, Evaluated> | undefined)?.[name];
  return result?.status === "ok" ? JSON.parse(result.data?.["text/plain"] ?? "{}").value : undefined;
}

function invocation(target: string, args: object, method = "call"): string {
  return `.${method}(${literal(target)}, ${literal(JSON.stringify(args))})`;
}

/** Undefined if the kernel did not get to it. */
async function evaluate(kernel: Kernel, expression: string): Promise<Evaluated | undefined> {
  const reply = await kernel.request("execute_request", {
    code: "",
    silent: true,
    store_history: false,
    allow_stdin: false,
    stop_on_error: false,
    user_expressions: { probe: expression },
  });
  return (reply.user_expressions as Record<string, Evaluated> | undefined)?.probe;
}

function unwrap(target: string, { data }: Evaluated): unknown {
  const answer: { value?: unknown; interrupted?: true; fault?: string } = JSON.parse(data?.["text/plain"] ?? "");
  if (answer.interrupted) throw interrupted();
  if (answer.fault !== undefined) throw new Error(`Cannot call ${target} in the kernel: ${answer.fault}`);
  return answer.value;
}

function cannotLoad(target: string, { ename, evalue }: Evaluated): Error {
  return new Error(`Cannot load ${target} in the kernel: ${ename}: ${evalue}`);
}

function interrupted(): Failure {
  return new Failure("kernel_unavailable", "The kernel was interrupted before it answered. Try again.");
}

/** Every string that JSON.stringify writes is also a Python literal of the same text. */
function literal(text: string): string {
  return JSON.stringify(text);
}
