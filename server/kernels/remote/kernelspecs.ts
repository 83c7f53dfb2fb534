/** The kernelspecs of a server or gateway, and which of them a notebook gets. */
import { Failure } from "../../common/failure.ts";
import { isPythonLanguage, kernelspecFor, requireFit } from "../language.ts";
import type { KernelRequest } from "../provider.ts";
import { DEFAULT_KERNEL, type KernelChoice } from "../python/mod.ts";
import { rememberedKernel, setRememberedKernel } from "../python/remembered.ts";
import type { JupyterConnection } from "./server/connection.ts";

export interface RemoteSpec {
  /** As the server spells it. */
  readonly id: string;
  /** Lower case, as is the language. */
  readonly name: string;
  readonly language: string;
  readonly label: string;
}

interface Listing {
  readonly default?: string;
  readonly kernelspecs?: Record<string, { spec?: { display_name?: string; language?: string } }>;
}

export class Kernelspecs {
  /** The server's default is first. */
  readonly #specs: RemoteSpec[];
  readonly #url: string;

  static async of(connection: JupyterConnection, query?: Record<string, string>): Promise<Kernelspecs> {
    return new Kernelspecs(connection.url, await connection.json<Listing>("GET", "api/kernelspecs", { query }));
  }

  private constructor(url: string, listing: Listing) {
    this.#url = url;
    this.#specs = Object.entries(listing?.kernelspecs ?? {}).map(([id, { spec }]) => ({
      id,
      name: id.toLowerCase(),
      language: String(spec?.language || "unknown").toLowerCase(),
      label: String(spec?.display_name ?? id),
    })).sort((a, b) => Number(b.id === listing.default) - Number(a.id === listing.default));
  }

  get choices(): KernelChoice[] {
    return this.#specs.map(({ id, label, language }) => ({ name: id, label, language, origin: "kernelspec" }));
  }

  remember(request: KernelRequest, kernel: string): void {
    setRememberedKernel(this.#key(request), kernel === DEFAULT_KERNEL ? undefined : this.pick(request, kernel).id);
  }

  /** The one asked for now or earlier, or else the one that the notebook calls for. */
  pick(request: KernelRequest, kernel = rememberedKernel(this.#key(request))): RemoteSpec {
    const isAsked = kernel !== undefined && kernel !== DEFAULT_KERNEL;
    const spec = isAsked ? this.#named(kernel) : kernelspecFor(request, this.#specs, `on ${this.#url}`) ??
      this.#specs.find(({ language }) => isPythonLanguage(language));
    if (spec) return this.#fitting(request, spec);
    const names = this.#specs.map(({ id }) => `"${id}", `).join("");
    throw new Failure(
      "kernel_unavailable",
      `${this.#url} has no ${isAsked ? `kernel "${kernel}"` : "Python kernel"}. ` +
        `Pass one of these as \`kernel\`: ${names}"${DEFAULT_KERNEL}" (notebench chooses).`,
      {
        forPerson: {
          en: "The server does not have that kernel. Choose another.",
          zh: "服务器上没有该内核，请选择其他内核。",
        },
      },
    );
  }

  /** The one that a running kernel was started from, which may since have been removed. */
  running(request: KernelRequest, id: string): RemoteSpec {
    const language = /python/i.test(id) ? "python" : "unknown";
    return this.#fitting(request, this.#named(id) ?? { id, name: id.toLowerCase(), language, label: id });
  }

  #named(kernel: string): RemoteSpec | undefined {
    return this.#specs.find(({ name }) => name === kernel.toLowerCase());
  }

  #fitting(request: KernelRequest, spec: RemoteSpec): RemoteSpec {
    requireFit(request, this.#specs, spec.id, spec.language);
    return spec;
  }

  #key({ path }: KernelRequest): string {
    return `${this.#url} ${path}`;
  }
}
