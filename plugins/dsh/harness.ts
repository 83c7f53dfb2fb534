/** The parts of DSH that the host half uses. They are typed here so that the plugin depends on no one version of it. */
import type { IncomingMessage, ServerResponse } from "node:http";
import type { Duplex } from "node:stream";

type Content = { readonly content?: readonly { readonly type: string; readonly text?: string }[] };

/** An entry of a conversation's log, with the data that messages have. */
export interface SessionEvent {
  readonly seq: number;
  readonly time: number;
  readonly type: string;
  readonly surfaceOp?: "append" | object;
  readonly data: Content & { readonly source?: { readonly kind: string }; readonly message?: Content };
}

export interface Session {
  readonly header: { readonly id: string; readonly cwd?: string; readonly createdAt: number; readonly origin?: string };
  /** Up to 0.1.1. */
  readonly events?: readonly SessionEvent[];
  /** From 0.1.2, and deprecated since. */
  snapshotEvents?(): readonly SessionEvent[];
  requestHeader(): { readonly config?: { readonly provider: string; readonly model: string } } | undefined;
}

/** One call of a tool. */
export interface Execution {
  readonly name: string;
  readonly callId: string;
  /** Fires on Stop. */
  readonly signal: AbortSignal;
  readonly agent?: { readonly session: Session };
}

/** As the model wrote them, so nothing about them is certain. */
export type Arguments = Readonly<Record<string, unknown>>;

export type Block = { type: "text"; text: string } | { type: "image"; attachment: unknown };

export interface ToolDefinition<Value> {
  readonly name: string;
  readonly description: string;
  readonly parameters: object;
  readonly output: {
    readonly schema: object;
    /** What the model reads. */
    render(args: Arguments, value: Value): Block[];
    /** What only the page gets. */
    presentationMeta?(args: Arguments, value: Value): unknown;
  };
  execute(args: Arguments, execution: Execution): Promise<Value>;
}

type Disposer = () => unknown;

export interface Services {
  approval: {
    request(
      question: Pick<Execution, "agent" | "callId" | "signal"> & { toolName: string; reason: string },
    ): Promise<"allowed-once" | "rejected" | "cancelled" | "unavailable">;
  };
  attachments: { saveImage(image: { data: Uint8Array; mediaType: string }): Promise<unknown> };
  /** Only versions that have a login have `requestRejection`. */
  connection: { requestRejection?(request: IncomingMessage): number | undefined };
  llm: {
    resolveModelInfo(provider: string, model: string): Promise<{ inputModalities?: string[] }>;
    listProviders(): { id: string; name: string }[];
    listModels(provider: string): Promise<{ id: string; name: string }[]>;
    /** A failure comes as the `reason` of the last chunk. */
    stream(
      request: { provider: string; model: string; system: string; messages: object[]; signal: AbortSignal },
    ): AsyncIterable<{ type: string; text?: string; reason?: { failure?: { message: string } } }>;
  };
  sandboxPolicy: { resolve(request: { session?: Session }): { mode: string } };
  sessionQuery: {
    /** Newest first. */
    listSessions(signal: AbortSignal): Promise<Pick<Session, "header">[]>;
    readSession(id: string): Promise<{ events: readonly SessionEvent[] }>;
    /** In the order given. One whose log cannot be read has no `value`. */
    readTitleSnapshots(ids: string[], signal: AbortSignal): Promise<{ value?: { title?: { title: string } } }[]>;
  };
  settings: {
    /** Gone from 0.1.7, where the card writes to the config itself. */
    register?<Value>(namespace: string, schema: unknown, options: { base: Value }): {
      get(): Value;
      watch(listener: () => void): Disposer;
    };
  };
  skills: { register(skill: { name: string; description: string; source: "runtime"; content: string }): Disposer };
  tools: { register<Value>(tool: ToolDefinition<Value>): Disposer };
  webServer: {
    register(route: {
      kind: "prefix" | "exact";
      path: string;
      handler(request: IncomingMessage, response: ServerResponse): void | Promise<void>;
    }): Disposer;
    /** For one exact path. The handshake is left to the handler. */
    registerUpgrade?(route: {
      path: string;
      handler(request: IncomingMessage, socket: Duplex, head: Uint8Array): void | Promise<void>;
    }): Disposer;
  };
  workspaceRegistry: { list(): { path: string; title?: string }[] };
}

export interface Context {
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined;
  /** Calls `use` whenever the services are there, and undoes its effects when they go. */
  inject<Name extends keyof Services>(names: Name[], use: (scope: Context & Pick<Services, Name>) => void): unknown;
  effect(start: () => Disposer): unknown;
  /** Later versions have changed a volatile field of the config. */
  on(event: "loader/volatile-update", listener: () => void): unknown;
  /** Wraps every call of every tool. */
  on(
    event: "tools/execute",
    listener: (execution: Execution, next: () => Promise<{ isError: boolean }>) => Promise<{ isError: boolean }>,
  ): unknown;
}
