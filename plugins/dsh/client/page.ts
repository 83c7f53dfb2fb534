/// <reference lib="dom" />
import type { Language, Theme } from "../../../ui/kit/context.ts";
import { BOARD } from "../../../ui/shell/paths.ts";
import { eventually } from "./board/chat.ts";
import { Notices } from "./board/notices.ts";
import { contained, type Context, type SettingsForm, withServices } from "./dsh.ts";
import { fetchState, type Root, type State } from "./routes.ts";

const DARK = "data-ds-dark-theme";

/** The ids of our tabs beside Chat. */
export const TABS = { notebook: "notebench", board: "notebench-board" } as const;

/** A wish to see a notebook, or the board. Each is a new object, so that asking for the same cell again scrolls to it again. */
export interface Target {
  readonly rootKey: string;
  readonly path: string;
  readonly cellId?: string;
  readonly noteId?: string;
}

/** What all our elements in DSH's page share. It fires `change`, and `board-shown` when the board's tab opens. */
export class Page extends EventTarget {
  readonly ctx: Context;
  /** Fetched only once something needs it, since asking starts the server. */
  state?: State;
  settings?: SettingsForm;
  /** Present while the panel beside the conversation is open. */
  dock?: { readonly target?: Target };
  hasMainPanel = false;
  readonly notices: Notices = new Notices(() => this.update());
  /** What one of our tabs is to show when it opens. The tab takes it away. */
  wishForTab?: { readonly tab: string; readonly target: Target };
  /** Switches the tabs of the conversation that was drawn last. Absent where DSH gives no way to. */
  tabs?: { readonly sessionId?: string; setView(id: string): void };
  /** The notebook of the agent's last call since the page was loaded. */
  agentsNotebook?: Target;
  #lastCallAt = Date.now();
  #latestFetch?: Promise<State>;

  constructor(ctx: Context) {
    super();
    this.ctx = ctx;
  }

  get theme(): Theme {
    return document.body.hasAttribute(DARK) ? "dark" : "light";
  }

  get language(): Language {
    return /^zh/i.test(this.ctx.get("locale")?.getSnapshot().active ?? document.documentElement.lang) ? "zh" : "en";
  }

  get sessionId(): string | undefined {
    return this.ctx.get("sessions")?.list.getSnapshot().current ??
      this.ctx.get("uiSession")?.adapter?.current?.getSnapshot()?.key;
  }

  folderOf(sessionId: string | undefined): string | undefined {
    return sessionId && this.ctx.get("sessions")?.list.getSnapshot().byId[sessionId]?.cwd;
  }

  /** The root that a conversation's tools work in. */
  rootOf(sessionId: string | undefined): Root | undefined {
    const folder = this.folderOf(sessionId);
    return this.state?.roots.find(({ path }) => path === folder);
  }

  update(changes: Partial<Pick<Page, "state" | "settings" | "dock" | "hasMainPanel" | "wishForTab">> = {}): void {
    Object.assign(this, changes);
    this.dispatchEvent(new Event("change"));
  }

  /** For the conversation that is open, or is being opened. Gives false if it has no tabs that we can reach. */
  async showTab(sessionId: string | undefined, tab: string): Promise<boolean> {
    if (!this.tabs || !sessionId || !await eventually(() => this.tabs?.sessionId === sessionId)) return false;
    this.tabs.setView(tab);
    return true;
  }

  /** In a tab where there is one, and else beside the conversation. */
  async showBoard(
    wish: Pick<Target, "rootKey" | "noteId">,
    { sessionId, tab }: { sessionId?: string; tab?: string } = { sessionId: this.sessionId, tab: TABS.board },
  ): Promise<void> {
    const target = { ...wish, path: BOARD };
    // A conversation has no tabs before its first message.
    const isBlank = this.ctx.get("sessions")?.list.getSnapshot().byId[sessionId ?? ""]?.blank;
    if (tab && !isBlank) {
      this.update({ wishForTab: { tab, target } });
      if (await this.showTab(sessionId, tab)) return;
    }
    this.update({ wishForTab: undefined, dock: { target } });
  }

  noteCall(target: Target, time: number): void {
    if (time <= this.#lastCallAt) return;
    this.#lastCallAt = time;
    this.agentsNotebook = target;
    this.update();
  }

  async refresh(): Promise<void> {
    // With the roots kept, a passing fault does not close a notebook that someone is typing in.
    const failed = ({ message }: Error): State => ({ roots: [], ...this.state, error: message });
    const fetched = this.#latestFetch = fetchState().catch(failed);
    const state = await fetched;
    if (fetched === this.#latestFetch) this.update({ state });
  }

  /** Follows DSH until the plugin is unloaded. */
  follow(): void {
    const { ctx } = this;
    ctx.on("locale/change", () => this.update());
    ctx.effect(() => {
      const observer = new MutationObserver(() => this.update());
      observer.observe(document.body, { attributeFilter: [DARK] });
      return () => observer.disconnect();
    });
    withServices(ctx, ["sessions"], (scope) => {
      const place = () => `${this.sessionId} ${this.folderOf(this.sessionId)}`;
      const onChange = whenChanged(place, () => this.update());
      scope.effect(() => scope.sessions.list.subscribe(onChange));
      withServices(scope, ["uiSession"], (later) => {
        const current = later.uiSession.adapter?.current;
        if (current) later.effect(() => current.subscribe(onChange));
      });
    });
    withServices(ctx, ["workspaces"], (scope) => {
      const { list } = scope.workspaces;
      scope.effect(() =>
        list.subscribe(whenChanged(() => list.getSnapshot().items, () => this.state && this.refresh()))
      );
    });
  }

  followSettings(scope: Context, settings: SettingsForm): void {
    const refresh = whenChanged(() => JSON.stringify(settings.getSnapshot().value), () => this.state && this.refresh());
    scope.effect(() => settings.subscribe(refresh));
    scope.effect(() => settings.subscribe(() => this.update()));
    this.update({ settings });
  }
}

/** DSH's stores also speak of much that is nothing to us, such as each word of a reply. */
function whenChanged(read: () => unknown, react: () => unknown): () => void {
  let last = read();
  return () =>
    contained(() => {
      const before = last;
      last = read();
      if (last !== before) react();
    });
}
