import { delay } from "../../common/delay.ts";
import { asFailure } from "../../common/failure.ts";
import { VERSION } from "../../common/version.ts";
import type { Client } from "../../clients/client.ts";
import type { Workspace } from "../../clients/workspace.ts";
import type { LiveNotebook } from "../../live/live_notebook.ts";
import type { PanelEvent } from "./events.ts";
import { NotebookWatch } from "./notebook_watch.ts";
import type { StreamEvent } from "./page_messages.ts";

/** Proxies drop a connection that stays silent. */
const KEEP_ALIVE_MS = 15_000;
/** Up to this many events go out without delay, and from then on one in each interval. */
const BURST = 8;
const INTERVAL_MS = 25;
/** However large the outputs, working out events takes about a fifth of the host's time at most. */
const PAUSE_FACTOR = 4;

export interface Watched {
  readonly notebooks?: readonly string[];
  readonly folders?: readonly string[];
  /** Canvases by name, and the active one as "". */
  readonly boards?: readonly string[];
}

interface Watch {
  take(): PanelEvent | undefined;
  stop(): void;
}

/** One client's events, as the text of server-sent events. They are worked out only when it is ready for more. */
export class EventStream {
  readonly closed: Promise<void>;
  readonly client: Client;
  readonly #workspace: Workspace;
  readonly #hasBoard: boolean;
  readonly #drawsWidgets: boolean;
  readonly #watches = new Map<string, Watch>();
  readonly #closing = Promise.withResolvers<void>();
  /** What goes out next, beside what the watches have. */
  readonly #due: StreamEvent[];
  #isClosed = false;
  #wake?: () => void;
  #notBefore = 0;

  /** With `drawsWidgets`, the reader shows Output widgets itself, and is spared the cells' copies of their content. */
  constructor(client: Client, workspace: Workspace, drawsWidgets = false) {
    this.#drawsWidgets = drawsWidgets;
    this.client = client;
    this.#workspace = workspace;
    this.closed = this.#closing.promise;
    const { root, readOnly } = client.grant;
    const hasBoard = this.#hasBoard = client.grant.tools?.includes("board") ?? true;
    this.#due = [{ type: "hello", host: workspace.instance, root, readOnly, hasBoard, version: VERSION }];
  }

  /** The stream as the body of a response. */
  toBody(): ReadableStream<Uint8Array> {
    const encoder = new TextEncoder();
    return new ReadableStream({
      pull: async (controller) => {
        const text = await this.next();
        if (text === undefined) controller.close();
        else controller.enqueue(encoder.encode(text));
      },
      cancel: () => this.close(),
    }, { highWaterMark: 0 });
  }

  announceReply(call: string): void {
    this.#due.push({ type: "reply", call });
    this.#wake?.();
  }

  /** Watches just these from now on. Those in `afresh` are described from nothing, even if they were watched already. */
  watch({ notebooks = [], folders = [], boards = [] }: Watched, afresh: readonly string[] = []): void {
    const wanted = new Map<string, () => Watch>([
      ...notebooks.map((path) => [`notebook ${path}`, () => this.#watchNotebook(path)] as const),
      ...folders.map((path) => [`folder ${path}`, () => this.#watchFolder(path)] as const),
      ...boards.filter(() => this.#hasBoard).map((name) => [`board ${name}`, () => this.#watchBoard(name)] as const),
    ]);
    for (const [key, watch] of this.#watches) {
      if (wanted.has(key) && !afresh.some((path) => key === `notebook ${path}` || key === `board ${path}`)) continue;
      watch.stop();
      this.#watches.delete(key);
    }
    if (!this.#isClosed) {
      for (const [key, begin] of wanted) if (!this.#watches.has(key)) this.#watches.set(key, begin());
    }
    this.#wake?.();
  }

  close(): void {
    this.#isClosed = true;
    this.watch({});
    this.#closing.resolve();
  }

  /** Fails if the notebook is out of this client's reach. */
  open(path: string): LiveNotebook {
    return this.#workspace.open(this.client.sourceOf(path), path);
  }

  #watchNotebook(path: string): Watch {
    try {
      return new NotebookWatch(path, this.open(path), this.client, () => this.#wake?.(), this.#drawsWidgets);
    } catch (error) {
      const { code, message } = asFailure(error);
      const once: PanelEvent[] = [{ type: "notebook", path, reset: true, problem: { code, message } }];
      return { take: () => once.pop(), stop() {} };
    }
  }

  #watchBoard(canvas: string): Watch {
    let watch: Watch | undefined;
    const begun = import("../../board/watch.ts").then(({ BoardWatch }) =>
      watch = new BoardWatch(canvas, this.client, this.#workspace, () => this.#wake?.())
    );
    return { take: () => watch?.take(), stop: () => void begun.then((watch) => watch.stop()) };
  }

  #watchFolder(path: string): Watch {
    const due: PanelEvent[] = [];
    let stop = (): void => {};
    try {
      const { files, key } = this.client.locate(path);
      stop = files.watchFolder(key, () => {
        due[0] = { type: "folder", path };
        this.#wake?.();
      });
    } catch {
      // Listing it tells the client what is wrong with it.
    }
    return { take: () => due.pop(), stop };
  }

  /** Waits until there is something to send. Gives nothing once the stream is closed. One call at a time. */
  async next(): Promise<string | undefined> {
    while (!this.#isClosed) {
      const pause = this.#notBefore - performance.now();
      if (pause > 0) await delay(pause);
      const started = performance.now();
      const changes = [...this.#watches.values()].flatMap((watch) => watch.take() ?? []);
      const text = [...this.#due.splice(0), ...changes].map(frame).join("");
      const now = performance.now();
      this.#notBefore = Math.max(this.#notBefore, now - BURST * INTERVAL_MS) +
        Math.max(text ? INTERVAL_MS : 0, (now - started) * PAUSE_FACTOR);
      if (text) return text;
      const isWoken = await new Promise<boolean>((resolve) => {
        const timer = setTimeout(() => resolve(false), KEEP_ALIVE_MS);
        this.#wake = () => {
          clearTimeout(timer);
          resolve(true);
        };
      });
      if (!isWoken) return ": still here\n\n";
    }
  }
}

function frame(event: StreamEvent): string {
  return `data: ${JSON.stringify(event)}\n\n`;
}
