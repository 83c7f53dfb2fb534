import type { Args, Peer, Result } from "./peer.ts";
import type { HostCalls, NotebookState, WindowCalls } from "./protocol.ts";

export type WindowPeer = Peer<WindowCalls, HostCalls>;

/** One notebook in one window, as the window last described it. */
export class Tab {
  readonly peer: WindowPeer;
  state: NotebookState;

  constructor(peer: WindowPeer, state: NotebookState) {
    this.peer = peer;
    this.state = state;
  }

  call<Name extends keyof WindowCalls>(
    name: Name,
    args?: Omit<Args<WindowCalls[Name]>, "uri">,
  ): Promise<Result<WindowCalls[Name]>> {
    return this.peer.call(name, { ...args, uri: this.state.uri } as Args<WindowCalls[Name]>);
  }

  /** A call whose outcome is of no use to the caller. */
  tell<Name extends keyof WindowCalls>(name: Name, args?: Omit<Args<WindowCalls[Name]>, "uri">): void {
    this.call(name, args).catch(() => {});
  }
}
