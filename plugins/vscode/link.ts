import * as vscode from "vscode";
import { delay } from "../../server/common/delay.ts";
import { Failure } from "../../server/common/failure.ts";
import { Peer } from "../../server/common/vscode/peer.ts";
import { PROTOCOL, SOCKET_ROUTE } from "../../server/common/vscode/protocol.ts";
import { type Address, ServeProcess } from "../shared/serve_process.ts";
import { commandLine, environment, portArguments } from "./launch.ts";
import type { Host, Window } from "./window.ts";

const RETRY_MS = 100;
const CONNECT_PATIENCE_MS = 30_000;

export type LinkState =
  | { readonly kind: "starting" }
  | { readonly kind: "ready"; readonly address: Address; readonly host: Host }
  /** `stopped` is by someone's choice, as with `notebench stop`. */
  | { readonly kind: "failed" | "stopped"; readonly message: string };

/** Keeps a `notebench serve` running for this window, and the window connected to whichever host that is on. */
export class Link {
  state: LinkState = { kind: "starting" };
  readonly #changes = new vscode.EventEmitter<LinkState>();
  readonly onDidChange = this.#changes.event;
  readonly #context: vscode.ExtensionContext;
  readonly #window: () => Window;
  #process?: ServeProcess;
  #restarting: Promise<void> = Promise.resolve();

  constructor(context: vscode.ExtensionContext, window: () => Window) {
    this.#context = context;
    this.#window = window;
  }

  /** Waits for a start that is under way, and makes one if there is neither that nor a host. */
  async ready(): Promise<LinkState & { kind: "ready" }> {
    if (this.state.kind === "failed" || this.state.kind === "stopped") this.restart();
    while (this.state.kind === "starting") {
      await new Promise((resolve) => {
        const listening = this.onDidChange(() => resolve(listening.dispose()));
      });
    }
    if (this.state.kind === "ready") return this.state;
    throw new Error(this.state.message);
  }

  restart(): void {
    const stopped = this.stop();
    this.#become({ kind: "starting" });
    this.#restarting = this.#restarting.then(async () => {
      await Promise.all([stopped, this.stop()]);
      const args = ["serve", "--editor", ...portArguments()];
      const process = this.#process = new ServeProcess(() => commandLine(this.#context, args), environment());
      this.#stayConnected(process).catch(({ message }) => {
        if (this.#process !== process) return;
        this.stop();
        this.#become({ kind: "failed", message });
      });
    });
  }

  async stop(): Promise<void> {
    const process = this.#process;
    this.#process = undefined;
    await process?.stop();
  }

  #become(state: LinkState): void {
    this.#changes.fire(this.state = state);
  }

  /** The command itself starts another host when one dies, on the same port. */
  async #stayConnected(process: ServeProcess): Promise<void> {
    const address = await process.ready;
    let hasEnded = false;
    process.ended.then(() => hasEnded = true);
    for (let deadline = Date.now() + CONNECT_PATIENCE_MS; this.#process === process;) {
      if (hasEnded) return this.#become({ kind: "stopped", message: "notebench was stopped." });
      if (Date.now() > deadline) {
        throw new Error("notebench does not take this window's connection. Use the same version as the extension's.");
      }
      const host = await this.#connect(address);
      if (!host) await delay(RETRY_MS);
      else if (this.#process === process) {
        this.#become({ kind: "ready", address, host });
        await host.closed;
        if (this.#process === process) this.#become({ kind: "starting" });
        deadline = Date.now() + CONNECT_PATIENCE_MS;
      }
    }
  }

  async #connect({ port, token }: Address): Promise<Host | undefined> {
    // Node takes headers in place of protocols, which keeps the token out of the address.
    const options = { headers: { authorization: `Bearer ${token}` } } as unknown as string[];
    const socket = new WebSocket(`ws://127.0.0.1:${port}/${SOCKET_ROUTE}?protocol=${PROTOCOL}`, options);
    const window = this.#window();
    const gone = new Failure("host_unavailable", "The notebench host ended. Try again.");
    const host: Host = new Peer(socket, window.handlers, gone);
    await new Promise((resolve) => ["open", "error"].forEach((type) => socket.addEventListener(type, resolve)));
    return host.isOpen ? await window.connect(host).then(() => host, () => void host.close()) : undefined;
  }
}
