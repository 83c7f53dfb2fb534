/** What we use of DSH's page. Members marked "later" are read from the source of versions after 0.1.0-rc.8. */
import type { ResultMeta } from "../results.ts";

export interface Store<State> {
  getSnapshot(): State;
  subscribe(listener: () => void): () => void;
}

export interface Reference {
  readonly source: string;
  readonly ref: string;
  readonly label: string;
  readonly clipboardText: string;
}

export interface Draft {
  readonly draft: string;
  readonly draftRev: number;
  /** Its bubbles, in order. */
  readonly occurrences?: readonly (Reference & { offset: number; length: number })[];
}

export interface ComposerInput {
  readonly state: Store<Draft>;
  insertReference(reference: Reference, span: { start: number; end: number; draftRev: number }): boolean;
  setDraft(text: string): void;
  notify?(level: "error", text: string): void;
}

export interface ChatNodes {
  readonly order: readonly string[];
  readonly nodes: { get(key: string): { anchorSeq: number } | undefined };
}

export interface ChatSession {
  getSnapshot(): {
    openState: string;
    hasMore: boolean;
    loadingOlder: boolean;
    /** Later versions keep this in `uiConversation`. */
    chat?: ChatNodes;
  };
  loadOlder(): Promise<void>;
}

export interface Settings {
  readonly root?: string;
  readonly python?: string;
}

export interface SettingsForm extends Store<{ status: string; value?: Settings; writable: boolean }> {
  set(field: keyof Settings, value: string): Promise<unknown>;
}

/** A call under way has only `callId` and `argsRaw`. */
export interface ToolBlock {
  readonly callId?: string;
  readonly argsRaw?: string;
  readonly call?: { readonly argsRaw: string } | null;
  readonly content?: readonly { readonly type: string; readonly text?: string }[];
  /** When it ended, in milliseconds since 1970. */
  readonly time?: number;
  readonly isError?: boolean;
  readonly meta?: Partial<ResultMeta>;
}

export interface SlotProps {
  readonly sessionId?: string;
  readonly wide?: boolean;
  readonly toolName?: string;
  readonly block?: ToolBlock;
  /** For an entry that shares the store of the conversation's header. */
  readonly actions?: { setView(id: string): void };
  /** Later. */
  readonly view?: string;
  /** Later. */
  readonly useTabInfo?: () => { tab: { contentId: string } };
}

export interface MessageProps {
  readonly node: { readonly data: { readonly content: NonNullable<ToolBlock["content"]> } };
}

export interface SlotOptions {
  readonly id?: string;
  readonly key?: string;
  readonly order?: number;
  readonly label?: () => string;
  /** Of the entries with one key, the lowest is drawn. */
  readonly priority?: number;
  readonly store?: unknown;
  readonly locale?: string;
  readonly inject?: unknown;
}

export interface SlotEntry extends Pick<SlotOptions, "store" | "locale" | "inject"> {
  readonly options: Pick<SlotOptions, "key" | "priority">;
  readonly component: unknown;
  readonly children?: object;
}

export interface Services {
  slots: {
    inject(name: string, register: () => () => void): void;
    entries(name: string): readonly SlotEntry[];
    /** Only those that are drawn. */
    entriesOfSlot(name: string): readonly SlotEntry[];
    subscribe(name: string, listener: () => void): () => void;
    register<Props>(options: SlotOptions & { name: string }, component: (props: Props) => unknown): () => void;
  };
  locale: { getSnapshot(): { active: string } };
  sessions: {
    readonly list: Store<
      { current?: string; byId: Record<string, { cwd?: string; displayTitle?: string; blank?: boolean } | undefined> }
    >;
    /** Later versions have `uiWorkspace.openSession` in its place. */
    open?(id: string): void;
    binding?(id: string): { session: ChatSession } | undefined;
    scope(id: string): unknown;
  };
  workspaces: {
    readonly list: Store<{ items: unknown; archivedSessionIds?: readonly string[] }>;
    /** Later. */
    unarchiveSession?(id: string): Promise<void>;
  };
  conversation: { readonly input: { for(scope: unknown): ComposerInput } };
  inputTriggers: { registerSource(source: object): () => void };
  settingsScope: { bind(options: { namespace: string }): SettingsForm };
  /** Later. */
  configForms: { get(rowId: string): SettingsForm };
  /** Later. */
  sidebarRightTabs: { register(type: object): () => void };
  /** Later. */
  uiConversation: { binding(sessionId: string): { target(name: "chat"): Store<ChatNodes | undefined> } };
  /** Later. */
  uiWorkspace: { openSession?(id: string): void };
  /** Later. */
  uiSession: { readonly adapter?: { readonly current?: Store<{ key?: string } | undefined> } };
}

export interface Context {
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined;
  inject<Name extends keyof Services>(names: Name[], use: (scope: Context & Pick<Services, Name>) => void): unknown;
  effect(start: () => () => void): void;
  on(event: "locale/change", listener: () => void): unknown;
}

export interface React {
  readonly Fragment: unknown;
  createElement(type: unknown, props: object, ...children: unknown[]): unknown;
}

/** Runs `use` while DSH has these services. A throw that reached DSH would replace its whole page with an error. */
export function withServices<Name extends keyof Services>(
  ctx: Context,
  names: Name[],
  use: (scope: Context & Pick<Services, Name>) => void,
): void {
  contained(() => ctx.inject(names, (scope) => void contained(() => use(scope))));
}

export function contained<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    console.error("notebench:", error);
  }
}
