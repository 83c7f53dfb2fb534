import { basename } from "node:path";
import * as vscode from "vscode";
import { Failure } from "../../server/common/failure.ts";
import type { Handlers, Peer } from "../../server/common/vscode/peer.ts";
import type { Addressed, HostCalls, WindowCalls, WindowState } from "../../server/common/vscode/protocol.ts";
import { applyEdit } from "./edits.ts";
import { JupyterKernel } from "./jupyter.ts";
import { findKernel, listControllers, select } from "./kernel_choice.ts";
import * as other from "./other_controller.ts";
import { OwnController } from "./own_controller.ts";
import { SetupNotices, withoutLinks } from "./setup_notices.ts";
import { isOnDetour, NOTEBOOK_TYPE, notebookTabs, noteShownTabs, tabsOf } from "./tabs.ts";
import { keyOf, TrackedNotebook } from "./tracked_notebook.ts";

export type Host = Peer<HostCalls, WindowCalls>;

/** Tells the host what this window has open, and does what the host asks. */
export class Window implements vscode.Disposable {
  readonly #notebooks = new Map<string, TrackedNotebook>();
  readonly #controller = new OwnController();
  /** VS Code announces a remembered selection as the document opens, which may be before it has a tab. */
  readonly #hasOwnKernel = new WeakSet<vscode.NotebookDocument>();
  readonly #questions = new Map<string, vscode.CancellationTokenSource>();
  readonly #setups = new SetupNotices((uri) => this.#host?.tell("interrupt", { uri }));
  readonly #statusWatches = new Map<TrackedNotebook, vscode.Disposable>();
  readonly #loaded = new WeakSet<vscode.Tab>();
  readonly #subscriptions: vscode.Disposable[];
  #host?: Host;
  #active?: vscode.NotebookEditor;
  #told?: string;
  #isEditing = false;

  /** `connected` gives the host once there is one, or fails with why there is none. */
  constructor(connected: () => Promise<Host>) {
    const { window, workspace } = vscode;
    const refresh = (): void => this.#refresh();
    const { api } = this.#controller;
    const askHost = (work: (host: Host) => Promise<void>): Promise<void> =>
      connected().then(work).catch((error) =>
        void window.showErrorMessage(`notebench: ${withoutLinks(error.message)}`)
      );
    api.executeHandler = (cells, { uri }) =>
      askHost((host) => host.call("run", { uri: uri.toString(), keys: cells.map(keyOf) }));
    // VS Code also calls this when a running cell is replaced, as the host's own edits may do.
    api.interruptHandler = ({ uri }) => {
      if (!this.#isEditing) this.#host?.tell("interrupt", { uri: uri.toString() });
    };
    this.#subscriptions = [
      api,
      api.onDidChangeSelectedNotebooks(({ notebook, selected }) => {
        if (selected) this.#hasOwnKernel.add(notebook);
        else this.#hasOwnKernel.delete(notebook);
        const tracked = this.#notebooks.get(notebook.uri.toString());
        if (tracked) tracked.selection = selected ? "own" : "other";
        refresh();
      }),
      vscode.commands.registerCommand("notebench.restartKernel", () => {
        const uri = this.activeUri;
        return uri && askHost((host) => host.call("restart", { uri }));
      }),
      vscode.commands.registerCommand("notebench.undoAgent", () => {
        const uri = this.activeUri;
        return uri && askHost(async (host) => {
          window.showInformationMessage(`notebench: ${withoutLinks(await host.call("undoAgent", { uri }))}`);
        });
      }),
      workspace.onDidChangeNotebookDocument((event) => this.#changed(event)),
      workspace.onDidRenameFiles(({ files }) => {
        for (const { oldUri, newUri } of files) this.#host?.tell("renamed", { from: oldUri.fsPath, to: newUri.fsPath });
      }),
      workspace.onDidOpenNotebookDocument(refresh),
      workspace.onDidCloseNotebookDocument(refresh),
      workspace.onDidSaveNotebookDocument(refresh),
      workspace.onDidChangeWorkspaceFolders(refresh),
      window.tabGroups.onDidChangeTabs(refresh),
      window.tabGroups.onDidChangeTabGroups(refresh),
      window.onDidChangeVisibleNotebookEditors(refresh),
      window.onDidChangeActiveNotebookEditor(refresh),
      window.onDidChangeNotebookEditorSelection(refresh),
      window.onDidChangeWindowState(refresh),
    ];
    refresh();
  }

  get activeUri(): string | undefined {
    return this.#active?.notebook.uri.toString();
  }

  /** Resolves once the host has taken over the open notebooks. */
  async connect(host: Host): Promise<void> {
    this.#host = host;
    host.closed.then(() => {
      if (this.#host !== host) return;
      this.#controller.abandon();
      this.#setups.endAll();
      this.#questions.forEach((question) => question.cancel());
      this.#notebooks.forEach((notebook) => notebook.dropClaims());
    });
    this.#told = undefined;
    await host.call("state", this.#state());
  }

  readonly handlers: Handlers<WindowCalls> = {
    pull: (args) => this.#find(args).pull(args.whole),
    edit: (args) => {
      this.#isEditing = true;
      return applyEdit(this.#find(args), args).finally(() => this.#isEditing = false);
    },
    showResults: (args) => this.#controller.showResults(this.#find(args), args.results),
    showProgress: (args) => {
      const notebook = this.#find(args);
      const show = (): Promise<void> => this.#controller.showProgress(notebook, args.steps);
      // The serializer answers a cell's end by writing its metadata, id included, to the position that it last saw.
      return args.steps.some((step) => "ms" in step) ? notebook.exclusively(show) : show();
    },
    showSetup: ({ uri, message }) => this.#setups.show(uri, message),
    claim: (args) => this.#find(args).claim(),
    release: (args) => this.#find(args).release(),
    controllers: (args) => listControllers(this.#find(args)),
    findKernel: (args) => findKernel(this.#find(args), args.wantsOwn).finally(() => this.#refresh()),
    select: (args) => select(this.#find(args), args.id).finally(() => this.#refresh()),
    execute: (args) => other.execute(this.#find(args), args.key).finally(() => this.#refresh()),
    evaluate: (args) => other.evaluate(this.#find(args), args.code),
    interrupt: (args) => other.interrupt(this.#find(args)),
    restart: (args) => other.restart(this.#find(args)).finally(() => this.#refresh()),
    ask: ({ uri, prompt, password }) => {
      const question = new vscode.CancellationTokenSource();
      this.#questions.set(uri, question);
      // A title is plain text, where a prompt would make links of what a cell printed.
      return vscode.window.showInputBox({ title: prompt || "Input", password, ignoreFocusOut: true }, question.token);
    },
    dismissQuestion: ({ uri }) => this.#questions.get(uri)?.cancel(),
    warn: ({ message }) => void vscode.window.showErrorMessage(`notebench: ${withoutLinks(message)}`),
    close: async (args) => {
      if (this.#find(args).document.isDirty) {
        throw new Failure("locked", "The notebook has unsaved changes in VS Code. Ask the person to save it first.");
      }
      await vscode.window.tabGroups.close(tabsOf(args), true);
      this.#refresh();
    },
    open: async ({ file }) => {
      const document = await vscode.workspace.openNotebookDocument(vscode.Uri.file(file));
      await vscode.window.showNotebookDocument(document, { preserveFocus: true, preview: false });
      this.#refresh();
    },
  };

  dispose(): void {
    for (const one of [...this.#subscriptions, ...this.#statusWatches.values()]) one.dispose();
  }

  #find({ uri }: Addressed): TrackedNotebook {
    const notebook = this.#notebooks.get(uri);
    if (notebook) return notebook;
    throw new Failure("not_found", "The notebook has just been closed in VS Code. Send the call again.");
  }

  #changed(event: vscode.NotebookDocumentChangeEvent): void {
    const notebook = this.#notebooks.get(event.notebook.uri.toString());
    if (!notebook) return;
    const executed = notebook.selection === "own" ? [] : event.cellChanges.filter((one) => one.executionSummary);
    for (const { cell, executionSummary } of executed) {
      const { success, timing, executionOrder } = executionSummary!;
      if (other.isRunByHost(notebook, cell)) continue;
      // VS Code tells no cell's state. A count without a result is the nearest thing to "running".
      if (!this.#statusWatches.has(notebook)) notebook.isBusy = success === undefined && !timing && !!executionOrder;
      if (success !== undefined || notebook.isBusy) notebook.selection = "other";
      this.#refresh();
      if (success !== undefined) this.#host?.tell("ran", { uri: notebook.uri, code: cell.document.getText() });
    }
    notebook.take(event);
    if (executed.length > 0) this.#watchStatus(notebook).catch(() => {});
  }

  /** A Jupyter kernel comes to be with a run, and a new one may take its place with any. */
  async #watchStatus(notebook: TrackedNotebook): Promise<void> {
    const kernel = await JupyterKernel.of(notebook.document);
    if (!kernel) return;
    const update = (): void => {
      notebook.isBusy = kernel.isBusy;
      if (notebook.selection === "unknown") notebook.selection = "other";
      this.#refresh();
    };
    this.#statusWatches.get(notebook)?.dispose();
    this.#statusWatches.set(notebook, kernel.onDidChangeStatus(update));
    update();
  }

  #refresh(): void {
    noteShownTabs();
    const tabs = new Map(notebookTabs().map((tab) => [tab.input.uri.toString(), tab]));
    for (const [uri, notebook] of this.#notebooks) {
      if (tabs.has(uri) && !notebook.document.isClosed) continue;
      this.#notebooks.delete(uri);
      this.#controller.abandon(notebook);
      this.#statusWatches.get(notebook)?.dispose();
      this.#statusWatches.delete(notebook);
      notebook.close();
    }
    for (const document of vscode.workspace.notebookDocuments) {
      const uri = document.uri.toString();
      if (document.notebookType !== NOTEBOOK_TYPE || document.isClosed || !tabs.delete(uri)) continue;
      if (this.#notebooks.has(uri)) continue;
      const notebook = new TrackedNotebook(document, () => this.#host?.tell("changed", { uri }));
      if (this.#hasOwnKernel.has(document)) notebook.selection = "own";
      this.#notebooks.set(uri, notebook);
    }
    for (const tab of tabs.values()) this.#load(tab);
    const state = this.#state();
    const text = JSON.stringify(state);
    if (text !== this.#told) this.#host?.tell("state", state);
    this.#told = text;
  }

  /** A tab that was restored in the background has no document until someone asks for it. */
  #load(tab: vscode.Tab & { input: vscode.TabInputNotebook }): void {
    if (tab.isActive || this.#loaded.has(tab)) return;
    this.#loaded.add(tab);
    vscode.workspace.openNotebookDocument(tab.input.uri).then(() => this.#loaded.delete(tab), () => {});
  }

  #state(): WindowState {
    const { activeNotebookEditor: editor, state } = vscode.window;
    // The last notebook stays the active one while the person looks at something else, such as the agent's chat.
    if (editor && !isOnDetour() && this.#notebooks.has(editor.notebook.uri.toString())) this.#active = editor;
    if (!this.#notebooks.has(this.activeUri ?? "")) this.#active = undefined;
    const active = this.#active;
    const selected = active?.selection && active.notebook.getCells(active.selection).at(0);
    return {
      folders: (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === "file")
        .map(({ name, uri }) => ({ name, path: uri.fsPath })),
      notebooks: [...this.#notebooks.values()].map(({ uri, document, selection, isBusy }) => ({
        uri,
        file: document.uri.scheme === "file" ? document.uri.fsPath : undefined,
        name: basename(document.uri.path),
        isDirty: document.isDirty,
        selection,
        isBusy,
      })),
      active: active && { uri: active.notebook.uri.toString(), cell: selected && keyOf(selected) },
      isFocused: state.focused,
    };
  }
}
