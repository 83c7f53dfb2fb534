import { dirname, isAbsolute, join, relative } from "node:path";
import { Failure } from "../../common/failure.ts";
import { canonicalPath } from "../../files/canonical.ts";
import type { Client } from "../../clients/client.ts";
import { moveMemories } from "../file_actions.ts";
import { isNotebookName } from "../../live/files.ts";
import type { LiveNotebook } from "../../live/live_notebook.ts";
import { LocalSource } from "../disk/local_source.ts";
import { Root } from "../../live/root.ts";
import type { Source } from "../../live/source.ts";
import type { Editor, Workspace } from "../../clients/workspace.ts";
import { ControllerKernel } from "./controller_kernel.ts";
import { endUntitled, passKernel } from "./kernel_handover.ts";
import { OpenNotebook } from "./open_notebook.ts";
import { type Handlers, Peer } from "../../common/vscode/peer.ts";
import type { Addressed, HostCalls, NotebookState, WindowState } from "../../common/vscode/protocol.ts";
import { folderSources, LooseNotebooks } from "./sources.ts";
import { Tab, type WindowPeer } from "./tab.ts";

/** What the layers above do for the person in a window. */
export interface WindowActions {
  /** Hears that they have moved a notebook or a folder, by their keys. */
  moved(person: Client, from: string, to: string): Promise<void>;
  /** Takes back an agent's last change, and says what that was. */
  undoAgent(person: Client, notebook: LiveNotebook): Promise<string>;
}

/** One connected VS Code window. */
export class Window implements Editor {
  activeNotebook?: string;
  focusedAt = 0;
  /** Resolves once its notebooks have been taken over. */
  readonly ready: Promise<void>;
  /** Resolves once they have been handed back. */
  readonly closed: Promise<void>;
  readonly #peer: WindowPeer;
  readonly #workspace: Workspace;
  readonly #person: Client;
  readonly #actions: WindowActions;
  readonly #loose = new LooseNotebooks();
  readonly #open = new Map<string, OpenNotebook>();
  readonly #ready = Promise.withResolvers<void>();
  #folders: Source[] = [];
  #state?: WindowState;

  /** `person` has to reach this window's `sources`. */
  constructor(socket: WebSocket, workspace: Workspace, person: Client, actions: WindowActions) {
    this.#actions = actions;
    this.#workspace = workspace;
    this.#person = person;
    const gone = new Failure(
      "io_error",
      "The VS Code window closed during the call, and its notebooks are files again. Call open_notebook to check.",
    );
    this.#peer = new Peer(socket, this.#handlers(), gone);
    this.ready = this.#ready.promise;
    workspace.editors.add(this);
    workspace.join(person);
    this.closed = this.#peer.closed.then(async () => {
      workspace.editors.delete(this);
      this.#folders = [];
      await Promise.allSettled([...this.#open.keys()].map((uri) => this.#close(uri)));
      workspace.leave(person);
    });
  }

  get sources(): Source[] {
    return [...this.#folders, this.#loose];
  }

  close(): Promise<void> {
    this.#peer.close();
    return this.closed;
  }

  #handlers(): Handlers<HostCalls> {
    const person = this.#person;
    return {
      state: (state) => this.#update(state),
      changed: ({ uri }) => this.#open.get(uri)?.hold?.store.noteChange(),
      ran: async (args) => {
        const { live, hold } = this.#find(args);
        if (!hold) return;
        await hold.kernels.followSelection(person);
        const kernel = await live.slot.ensure(person);
        if (kernel instanceof ControllerKernel) kernel.noteOthersCode(args.code);
      },
      renamed: ({ from, to }) => this.#renamed(canonicalPath(from), canonicalPath(to)),
      run: (args) => this.#find(args).insist().runs.startForPerson(person, args.keys),
      interrupt: (args) => void this.#find(args).live.queue.interrupt(),
      restart: async (args) => {
        const notebook = this.#find(args);
        await notebook.live.stopKernel("was restarted by the person");
        await notebook.insist().runs.startForPerson(person, [], { needsKernel: true });
      },
      undoAgent: (args) => {
        const notebook = this.#find(args);
        notebook.insist();
        return this.#actions.undoAgent(person, notebook.live);
      },
      panelLink: ({ uri }) => {
        const key = this.#open.get(uri ?? "")?.live.path;
        return person.linkToPanel!(key && person.show(key));
      },
    };
  }

  #find({ uri }: Addressed): OpenNotebook {
    const notebook = this.#open.get(uri);
    if (notebook) return notebook;
    throw new Failure("not_found", "Only a notebook with a tab of its own, and a name that ends in .ipynb, can run.");
  }

  #update(state: WindowState): void {
    const before = this.#state;
    this.#state = state;
    const { folders, notebooks, active, isFocused } = state;
    if (JSON.stringify(folders) !== JSON.stringify(before?.folders)) {
      this.#folders = folderSources(folders.filter(({ path }) => canonicalPath(path) !== this.#person.root.path));
    }
    const hasMoved = JSON.stringify(active) !== JSON.stringify(before?.active);
    if (isFocused && (hasMoved || !before?.isFocused)) this.focusedAt = Date.now();
    const uris = new Set(notebooks.map(({ uri }) => uri));
    for (const uri of this.#open.keys()) if (!uris.has(uri)) this.#close(uri).catch(() => {});
    for (const notebook of notebooks) {
      const open = this.#open.get(notebook.uri) ?? this.#add(notebook);
      const isInFront = notebook.uri === active?.uri && isFocused &&
        [...this.#workspace.editors].every(({ focusedAt }) => focusedAt <= this.focusedAt);
      open?.update(notebook, isInFront);
    }
    const front = this.#open.get(active?.uri ?? "");
    this.activeNotebook = front?.live.path;
    const cellId = (): string | undefined => front!.hold?.store.mirror.cellAt(active?.cell ?? "")?.id;
    this.#person.selection = front && {
      notebook: front.live,
      at: this.focusedAt,
      // The host may not have read a new cell yet.
      get cellId() {
        return cellId();
      },
    };
    this.#ready.resolve();
  }

  #add(state: NotebookState): OpenNotebook | undefined {
    const key = state.file && canonicalPath(state.file);
    if (key && !isNotebookName(key)) return undefined;
    const path = key && this.#person.reaches(key) ? key : this.#loose.add(state);
    const live = this.#live(path);
    const notebook = new OpenNotebook(new Tab(this.#peer, state), live, this.#person);
    this.#open.set(state.uri, notebook);
    return notebook;
  }

  #live(path: string): LiveNotebook {
    const source = this.#person.sourceOf(path);
    // A notebook keeps the source that first opened it, and a file outlasts this window.
    return this.#workspace.open(
      source === this.#loose && isAbsolute(path) ? new LocalSource(dirname(path), this.#person.grant.umask) : source,
      path,
    );
  }

  async #close(uri: string): Promise<void> {
    const notebook = this.#open.get(uri)!;
    this.#open.delete(uri);
    this.#loose.remove(notebook.live.path);
    if (!notebook.tab.state.file) endUntitled(notebook.live, () => this.#open.values()).catch(() => {});
    await notebook.close();
  }

  /** `from` may be a folder. */
  async #renamed(from: string, to: string): Promise<void> {
    const moved = new Root(from);
    for (const live of this.#workspace.notebooks.filter(({ path }) => moved.contains(path))) {
      const path = join(to, relative(from, live.path));
      await passKernel(live, this.#live(path));
      await moveMemories(live.path, path);
      if (!live.isAttached) live.sync.forget();
    }
    await this.#actions.moved(this.#person, from, to);
  }
}
