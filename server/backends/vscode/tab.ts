import { Failure } from "../../common/failure.ts";
import type { Args, Peer, Result } from "../../common/vscode/peer.ts";
import type { HostCalls, NotebookState, WindowCalls } from "../../common/vscode/protocol.ts";

export type WindowPeer = Peer<WindowCalls, HostCalls>;

/** A window can stop answering without closing, as a remote one does when its browser loses the network. */
const PATIENCE_MS = 40_000;
const SILENT_PATIENCE_MS = 1_000;
/** These take as long as the code, or the person, does. */
const UNHURRIED: readonly (keyof WindowCalls)[] = ["execute", "evaluate", "restart", "ask"];

/** Calls wait their turn in the host, so each would otherwise add the whole patience again, past its client's own. */
const silent = new WeakSet<WindowPeer>();

function unlessOverdue<T>(peer: WindowPeer, answer: Promise<T>): Promise<T> {
  const { promise, resolve, reject } = Promise.withResolvers<T>();
  const message = "The VS Code window that has the notebook open does not answer, and may still act on this call. " +
    "Ask the person to look at it, then call open_notebook.";
  const timer = setTimeout(() => {
    silent.add(peer);
    reject(new Failure("locked", message));
  }, silent.has(peer) ? SILENT_PATIENCE_MS : PATIENCE_MS);
  answer.finally(() => {
    clearTimeout(timer);
    silent.delete(peer);
  }).then(resolve, reject);
  return promise;
}

/** One notebook in one window, as the window last described it. */
export class Tab {
  readonly peer: WindowPeer;
  readonly openedAt = Date.now();
  state: NotebookState;

  constructor(peer: WindowPeer, state: NotebookState) {
    this.peer = peer;
    this.state = state;
  }

  call<Name extends keyof WindowCalls>(
    name: Name,
    args?: Omit<Args<WindowCalls[Name]>, "uri">,
  ): Promise<Result<WindowCalls[Name]>> {
    const answer = this.peer.call(name, { ...args, uri: this.state.uri } as Args<WindowCalls[Name]>);
    return UNHURRIED.includes(name) ? answer : unlessOverdue(this.peer, answer);
  }

  /** A call whose outcome is of no use to the caller. */
  tell<Name extends keyof WindowCalls>(name: Name, args?: Omit<Args<WindowCalls[Name]>, "uri">): void {
    this.call(name, args).catch(() => {});
  }
}
