import { Hono } from "hono";
import { delay, within } from "../../common/delay.ts";
import { Failure } from "../../common/failure.ts";
import { McpEndpoint } from "../mcp/http_endpoint.ts";
import { VERSION } from "../../common/version.ts";
import type { EditorDoor } from "../../backends/vscode/door.ts";
import { SOCKET_ROUTE } from "../../common/vscode/protocol.ts";
import type { Client } from "../../clients/client.ts";
import type { Workspace } from "../../clients/workspace.ts";
import { Api, jsonBody, refuseFor } from "./api.ts";
import { grantKey, OneTimeCodes } from "./credentials.ts";
import { limitBody, refuse, requireJson, requireKnownHost, requireOwnOrigin, requireToken } from "./guards.ts";
import { listenOnPort } from "./ports.ts";
import type { ServiceSettings } from "./settings.ts";
import { serveAsset } from "./static.ts";

type Env = { Bindings: Deno.ServeHandlerInfo; Variables: { note?: string } };

const SWITCHING_PROTOCOLS = 101;
const LOGIN_LIMIT = 1_000;
const LINK_LIFETIME_MS = 10 * 60_000;
/** How long replies that are under way get to finish when the service ends. */
const PARTING_MS = 1_000;
const RELISTEN_MS = 250;

/** The panel, the JSON API and MCP on one port, for one root with one permission. */
export class Service {
  settings: ServiceSettings;
  readonly port: number;
  /** Ends in a slash. */
  readonly url: string;
  /** For links that pass through a model or a process list. */
  readonly #codes = new OneTimeCodes<true>(LINK_LIFETIME_MS);
  readonly #api: Api;
  readonly #mcp: McpEndpoint;
  readonly #editor?: EditorDoor;
  #server: Deno.HttpServer<Deno.NetAddr>;
  #log: (line: string) => void;
  #isClosed = false;

  /** Services that differ in `purpose` remember different ports for one root. */
  constructor(
    settings: ServiceSettings,
    workspace: Workspace,
    purpose: string,
    log: (line: string) => void = () => {},
    editor?: EditorDoor,
  ) {
    this.#editor = editor;
    this.#log = log;
    const { grant, hostname, tls, publicUrl } = this.settings = settings;
    const link = settings.embedded ? undefined : (path?: string): Promise<string> => Promise.resolve(this.link(path));
    const newClient = (): Client => {
      const client = workspace.newClient(this.settings.grant, "agent", link);
      return editor?.widen(client) ?? client;
    };
    this.#api = new Api(settings, workspace, newClient);
    this.#mcp = new McpEndpoint(settings, workspace, newClient);
    const { fetch } = this.#app((line) => this.#log(line), newClient);
    const listen = (port: number): Deno.HttpServer<Deno.NetAddr> =>
      Deno.serve({ hostname, port, ...tls, onListen() {} }, fetch);
    this.#server = listenOnPort(`${grantKey(grant)}-${purpose}`, settings, (port) => {
      try {
        return listen(port);
      } catch (error) {
        if (error instanceof Deno.errors.AddrInUse) throw error;
        const options = tls ? "--host, --port, --tls-cert and --tls-key" : "--host and --port";
        throw new Failure("io_error", `Cannot listen on ${hostname}: ${(error as Error).message}. Check ${options}.`);
      }
    });
    this.port = this.#server.addr.port;
    const name = /^(0\.0\.0\.0|::)$/.test(hostname) ? "localhost" : hostname.includes(":") ? `[${hostname}]` : hostname;
    this.url = publicUrl ?? `${tls ? "https" : "http"}://${name}:${this.port}/`;
    this.#keepListening(() => listen(this.port));
  }

  /** A link to the panel that works once, for a short time, and does not hold the token. */
  link(path?: string): string {
    return `${this.url}?${new URLSearchParams({ code: this.#codes.issue(true), ...path && { path } })}`;
  }

  /** Lets the editor's window go, and goes on for the agents that are connected. Resolves when none is left. */
  async outlastWindow(): Promise<void> {
    this.#log = () => {};
    await this.#editor?.close();
    await this.#mcp.deserted();
  }

  /** Goes on for another command, if that would have listened in the same way. New clients get its grant. */
  passTo(settings: ServiceSettings, log: (line: string) => void): boolean {
    const { grant, token, hostname, port, takesNextPort } = this.settings;
    // On a second host, a command names the port that it had, whatever it first asked for.
    const fitsPort = [port, this.port].includes(settings.port) || (settings.port === undefined && !takesNextPort);
    const fits = settings.grant.root === grant.root && settings.token === token && settings.hostname === hostname &&
      fitsPort;
    if (fits) [this.settings, this.#log] = [settings, log];
    return fits;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.#api.close();
    await this.#mcp.close();
    await this.#editor?.close();
    await within(PARTING_MS, this.#server.shutdown().catch(() => {}));
  }

  /** Deno's server gives up for good when it cannot accept a connection, as when descriptors run out for a moment. */
  async #keepListening(listen: () => Deno.HttpServer<Deno.NetAddr>): Promise<void> {
    while (true) {
      const reason = await this.#server.finished.catch((error) => error);
      await delay(RELISTEN_MS);
      if (this.#isClosed) return;
      try {
        this.#server = listen();
        this.#log(`Listening again${reason ? `, after: ${reason.message}` : "."}`);
      } catch {
        // Whatever stopped it has not passed yet.
      }
    }
  }

  #app(log: (line: string) => void, newClient: () => Client): Hono<Env> {
    const { settings } = this;
    // One proxy passes its prefix on and another takes it off, so both forms are served.
    const prefix = new URL(settings.publicUrl ?? "http://localhost/").pathname;
    const app = new Hono<Env>({
      getPath({ url }): string {
        const { pathname } = new URL(url);
        return pathname.startsWith(prefix) ? pathname.slice(prefix.length - 1) : pathname;
      },
    });

    app.use(async (c, next) => {
      const started = performance.now();
      await next();
      if (c.res.status === SWITCHING_PROTOCOLS) return;
      c.res.headers.set("x-content-type-options", "nosniff");
      c.res.headers.set("referrer-policy", "no-referrer");
      if (c.res.status < 400 && (c.req.path === "/health" || c.req.path.startsWith("/assets/"))) return;
      // The query is left out, since a link's holds the token.
      const what = [c.req.method, c.req.path, c.get("note")].filter(Boolean).join(" ").replaceAll(settings.token, "…");
      log(
        `${what.replace(/\p{C}/gu, "?").slice(0, 200)} ${c.res.status} ${Math.round(performance.now() - started)} ms`,
      );
    });
    app.onError((error, c) => refuseFor(c, error));
    app.notFound((c) => refuse(c, 404, "not_found", "There is no such route. MCP is at /mcp."));

    app.get("/health", (c) => c.json({ status: "ok", name: "notebench", version: VERSION }));
    app.use(requireKnownHost(settings));
    app.get("/", (c) => serveAsset(c, "index.html"));
    // Without its slash, the page's relative links would leave the prefix.
    if (prefix !== "/") app.get(prefix.slice(0, -1), (c) => c.redirect(prefix + new URL(c.req.url).search));
    app.get("/assets/:name", (c) => serveAsset(c, c.req.param("name")));

    app.use(requireOwnOrigin(settings));
    app.post("/api/login", requireJson, limitBody(LOGIN_LIMIT), async (c) => {
      const { code } = await jsonBody(c) as { code?: unknown } ?? {};
      if (typeof code === "string" && this.#codes.redeem(code)) return c.json({ token: settings.token });
      return refuse(c, 401, "unauthorized", "That link has been used or has expired. Ask for a new one.");
    });

    app.get("/api/socket", (c) => this.#api.acceptSocket(c));

    app.use(requireToken(settings), requireJson, limitBody());
    const editor = this.#editor;
    if (editor) {
      app.get(`/${SOCKET_ROUTE}`, (c) => editor.accept(c.req.raw, newClient()));
      app.use((_, next) => editor.opened.then(next));
    }
    app.all("/mcp", (c) => {
      const note = (text: string): void => c.set("note", text);
      return this.#mcp.handle({ request: c.req.raw, completed: c.env.completed, note });
    });
    app.route("/api", this.#api.routes);
    return app;
  }
}
