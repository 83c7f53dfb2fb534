/**
 * Every call to Microsoft's Jupyter extension. They follow its published types and source, and have been run only
 * against a stand-in.
 */
import * as vscode from "vscode";
import { Failure } from "../../server/common/failure.ts";
import type { Output } from "../../server/common/notebook/format.ts";
import { exportCells } from "./nbformat.ts";

const JUPYTER = "ms-toolsai.jupyter";
/** It may first ask the person whether to restart. */
const RESTART_PATIENCE_MS = 40_000;

interface KernelApi {
  readonly status: string;
  readonly language: string;
  readonly onDidChangeStatus: vscode.Event<string>;
  executeCode(code: string, token: vscode.CancellationToken): AsyncIterable<vscode.NotebookCellOutput>;
}

interface JupyterApi {
  readonly kernels?: { getKernel(uri: vscode.Uri): PromiseLike<KernelApi | undefined> };
}

/** A kernel that the Jupyter extension has started for a notebook. */
export class JupyterKernel {
  readonly #api: KernelApi;
  readonly #uri: vscode.Uri;

  constructor(api: KernelApi, uri: vscode.Uri) {
    this.#api = api;
    this.#uri = uri;
  }

  /** There is none until a cell has run on it. */
  static async of({ uri }: vscode.NotebookDocument): Promise<JupyterKernel | undefined> {
    const extension = vscode.extensions.getExtension<JupyterApi>(JUPYTER);
    const api = extension?.isActive ? await extension.exports?.kernels?.getKernel(uri) : undefined;
    return api && new JupyterKernel(api, uri);
  }

  get language(): string {
    return this.#api.language;
  }

  get isBusy(): boolean {
    return this.#api.status === "busy";
  }

  onDidChangeStatus(listener: () => void): vscode.Disposable {
    return this.#api.onDidChangeStatus(listener);
  }

  /** Runs code that is no cell. The Jupyter extension asks the person once whether notebench may. */
  async evaluate(code: string, token: vscode.CancellationToken): Promise<Output[]> {
    const outputs: vscode.NotebookCellOutput[] = [];
    try {
      for await (const { items, metadata } of this.#api.executeCode(code, token)) outputs.push({ items, metadata });
    } catch (error) {
      throw new Failure(
        "kernel_unavailable",
        `The Jupyter extension did not run the code (${(error as Error).message}). Put it in a cell and run that.`,
      );
    }
    const [cell] = await exportCells([{
      kind: vscode.NotebookCellKind.Code,
      value: "",
      languageId: "python",
      outputs,
    }]);
    return cell.outputs as Output[];
  }

  /** The command returns before the restart has ended, so the status is watched. */
  async restart(): Promise<void> {
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    let hasBegun = false;
    const listening = this.#api.onDidChangeStatus((status) => {
      hasBegun ||= status === "restarting" || status === "starting";
      if (hasBegun && status === "idle") resolve();
    });
    const message = "The Jupyter extension has not restarted the kernel. Ask the person to answer its question.";
    const timer = setTimeout(() => reject(new Failure("kernel_unavailable", message)), RESTART_PATIENCE_MS);
    vscode.commands.executeCommand("jupyter.restartkernel", this.#uri).then(undefined, reject);
    await promise.finally(() => {
      clearTimeout(timer);
      listening.dispose();
    });
  }
}
