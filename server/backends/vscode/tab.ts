import type { Args, Peer, Result } from "../../common/vscode/peer.ts";
import type { HostCalls, NotebookState, WindowCalls } from "../../common/vscode/protocol.ts";
import { notAnswering, Responsiveness } from "./responsiveness.ts";

export type WindowPeer = Peer<WindowCalls, HostCalls>;

/** These take as long as the code, or the person, does. */
const UNHURRIED: readonly (keyof WindowCalls)[] = ["execute", "evaluate", "restart", "ask"];

const windows = new WeakMap<WindowPeer, Responsiveness>();

/** One notebook in one window, as the window last described it. */
export class Tab {
  readonly peer: WindowPeer;
  readonly openedAt = Date.now();
  state: NotebookState;
  readonly #window: Responsiveness;

  constructor(peer: WindowPeer, state: NotebookState) {
    this.peer = peer;
    this.state = state;
    this.#window = windows.get(peer) ?? new Responsiveness();
    windows.set(peer, this.#window);
  }

  call<Name extends keyof WindowCalls>(
    name: Name,
    args?: Omit<Args<WindowCalls[Name]>, "uri">,
  ): Promise<Result<WindowCalls[Name]>> {
    // Edits would pile up, and all be made when the window is back.
    if (name === "edit" && this.#window.isSilent) return Promise.reject(notAnswering("so nothing was changed"));
    const { uri } = this.state;
    const answer = this.peer.call(name, { ...args, uri } as Args<WindowCalls[Name]>);
    return UNHURRIED.includes(name) ? answer : this.#window.watch(answer, () => this.peer.call("controllers", { uri }));
  }

  /** A call whose outcome is of no use to the caller. */
  tell<Name extends keyof WindowCalls>(name: Name, args?: Omit<Args<WindowCalls[Name]>, "uri">): void {
    this.call(name, args).catch(() => {});
  }
}
