import { Failure } from "../../../common/failure.ts";
import { Listeners } from "../../../common/listeners.ts";
import { isRunning } from "./running_servers.ts";
import { Silence } from "./silence.ts";
import { clientFor } from "./transport.ts";

const TIMEOUT_MS = 60_000;
const PROBE_MS = 20_000;
const REASON_LIMIT = 300;

export type Query = Record<string, string>;

export interface Credentials {
  readonly token?: string;
  readonly cookies?: [string, string][];
  /** The process in whose runtime file the token was found. Once that has ended, anyone may have its port. */
  readonly pid?: number;
}

export interface CallOptions {
  readonly query?: Query;
  readonly headers?: Record<string, string>;
  /** Sent as JSON, or as a form if it is `URLSearchParams`. */
  readonly body?: unknown;
  /** Statuses that are answers to the caller, and not failures. */
  readonly expect?: readonly number[];
  /** By default a call is given up after a minute, and a GET as soon as the server is found to be silent. */
  readonly signal?: AbortSignal;
}

/** The server answered, and the answer was no. */
export class Refusal extends Failure {
  readonly status: number;
  /** The server's own words, if it gave any. */
  readonly reason: string;

  constructor(code: Failure["code"], message: string, status: number, reason = "") {
    super(code, message);
    this.status = status;
    this.reason = reason;
  }
}

/** What the call gives, or undefined if the server answers with one of these statuses. */
export function unlessRefused<T>(statuses: readonly number[], call: Promise<T>): Promise<T | undefined> {
  return call.catch((error) =>
    error instanceof Refusal && statuses.includes(error.status) ? undefined : Promise.reject(error)
  );
}

/** Makes a path on the server, such as `a b/é#1.ipynb`, safe to put in a URL. */
export function encodePath(path: string): string {
  return path.split("/").map(encodeURIComponent).join("/");
}

/** One Jupyter Server or gateway, and the credentials for it, which go nowhere else. */
export class JupyterConnection {
  /** Ends in a slash, and holds no credentials, so it can be shown. */
  readonly url: string;
  readonly silence: Silence;
  /** Hears when the credentials have been replaced. */
  readonly onRenewal = new Listeners();
  #token?: string;
  #cookies: Map<string, string>;
  #pid?: number;

  constructor(url: string | URL, { token, cookies, pid }: Credentials = {}) {
    const { origin, pathname } = new URL(url);
    this.url = origin + pathname.replace(/\/*$/, "/");
    this.silence = new Silence(this.url, () => this.#probe());
    this.#token = token || undefined;
    this.#cookies = new Map(cookies);
    this.#pid = pid;
    if (token && !/^[\x21-\x7e]([\x20-\x7e]*[\x21-\x7e])?$/.test(token)) {
      throw new Failure("invalid_arguments", "That token holds characters that cannot be sent. Copy it again.", {
        forPerson: {
          en: "That token holds characters that cannot be sent. Copy it again.",
          zh: "令牌中含有无法发送的字符，请重新复制。",
        },
      });
    }
  }

  /** For another process of notebench's, and nothing else. */
  get credentials(): Credentials {
    return { token: this.#token, cookies: [...this.#cookies], pid: this.#pid };
  }

  /** Goes on with the credentials of a newer connection to the same URL, or with none. */
  takeCredentials(newer: JupyterConnection | undefined): void {
    this.#token = newer ? newer.#token : undefined;
    this.#cookies = newer ? newer.#cookies : new Map();
    this.#pid = newer ? newer.#pid : undefined;
    if (newer) this.silence.noteAnswer();
    this.onRenewal.tell();
  }

  /** Makes one request. `path` is relative to the base URL and already encoded. Redirects are never followed. */
  async request(method: string, path: string, options: CallOptions = {}): Promise<Response> {
    const { query, body, expect = [], signal = AbortSignal.timeout(TIMEOUT_MS) } = options;
    const isJson = body !== undefined && !(body instanceof URLSearchParams);
    const url = this.#locate(path, query);
    // Any other request may take effect when the server is back, so its caller has to learn how it ended.
    const mayGiveUp = method === "GET" && !options.signal;
    if (mayGiveUp) await this.silence.requireAnswer();
    const answer = this.#fetch(url, {
      method,
      headers: { ...options.headers, ...this.#headers(), ...isJson && { "Content-Type": "application/json" } },
      body: isJson ? JSON.stringify(body) : body,
      signal,
    }).catch((error) => Promise.reject(this.unreachable(error)));
    const response = await (mayGiveUp ? this.silence.watch(answer) : answer);
    for (const cookie of response.headers.getSetCookie()) {
      const [, name, value] = /^([^=;]+)=([^;]*)/.exec(cookie) ?? [];
      if (name) this.#cookies.set(name.trim(), value);
    }
    if (response.ok || expect.includes(response.status)) return response;
    throw this.refusal(response.status, await response.text().catch(() => ""));
  }

  /** As `request`, for an answer in JSON. An empty answer gives undefined. */
  async json<T>(method: string, path: string, options?: CallOptions): Promise<T> {
    const response = await this.request(method, path, options);
    const text = await response.text().catch((error) => Promise.reject(this.unreachable(error)));
    try {
      return text === "" ? undefined as T : JSON.parse(text);
    } catch {
      const message = `${this.url} does not answer as a Jupyter Server does. Check the URL's path.`;
      throw new Refusal("not_found", message, response.status);
    }
  }

  /** Where to open a WebSocket, and the headers to open it with. The token is not in the URL, which servers log. */
  socket(path: string, query?: Query): { url: string; headers: Record<string, string> } {
    return { url: this.#locate(path, query).href.replace(/^http/, "ws"), headers: this.#headers() };
  }

  /** The failure for a request or socket that got no answer. */
  unreachable(error: unknown): Failure {
    const { name, message, cause } = error as Error;
    const detail = (cause as Error | undefined)?.message ?? message;
    const reason = name === "TimeoutError" ? "it did not answer in time" : detail.replace(/^.*\): /s, "");
    const advice = /certificate/i.test(reason)
      ? "To trust its issuer, add that to the system's store or name its file in SSL_CERT_FILE, and run `notebench stop`."
      : "Check that the server is running, and its host and port.";
    return new Failure("server_unreachable", `Cannot reach ${this.url}: ${this.#quote(reason)}. ${advice}`);
  }

  /** The failure for a request or socket that was answered with this status. */
  refusal(status: number, body = ""): Refusal {
    const reason = this.#quote(reasonIn(body));
    const said = `${status}${reason && `: ${reason}`}`;
    const refuse = (code: Failure["code"], message: string) => new Refusal(code, message, status, reason);
    if (status === 401 || status === 403) {
      const what = this.#token ? "refused the token" : "needs a token or password";
      return refuse("server_refused", `${this.url} ${what} (${said}). Connect again with the right one.`);
    }
    if (status >= 300 && status < 400) {
      return refuse(
        "server_error",
        `${this.url} answered with a redirect (${status}), which is not followed, so that the token stays with it. ` +
          "Open it in a browser and give the URL that you end at; on a JupyterHub, start your server first.",
      );
    }
    if (status === 404) return refuse("not_found", `${this.url} has no such path (${said}). Check the path.`);
    return refuse("server_error", `${this.url} failed (${said}). Its own log says more.`);
  }

  async #fetch(url: URL, init: RequestInit): Promise<Response> {
    const response = await fetch(url, { ...init, redirect: "manual", client: clientFor(url) });
    this.silence.noteAnswer();
    return response;
  }

  /** A closed port is an answer too, which the request that meets it puts into words. */
  #probe(): Promise<boolean> {
    const signal = AbortSignal.timeout(PROBE_MS);
    const answer = this.#fetch(this.#locate("api"), { signal }).then(({ body }) => body?.cancel());
    return answer.then(() => true, () => !signal.aborted);
  }

  #locate(path: string, query?: Query): URL {
    const url = new URL(this.url + path);
    // URLs resolve "..", even encoded, and on a hub that would take the token to another user's server.
    if (/(^|\/)(\.|%2e){2}(\/|$)/i.test(path) || !url.href.startsWith(this.url)) {
      throw new Failure("outside_root", `That path leads outside ${this.url}. Give a path inside it.`);
    }
    if (query) url.search = new URLSearchParams(query).toString();
    return url;
  }

  #headers(): Record<string, string> {
    if (this.#pid !== undefined && !isRunning({ pid: this.#pid })) {
      const message = `The server at ${this.url} has ended. If it has been started again, call connect_server again.`;
      throw new Failure("server_unreachable", message, {
        forPerson: {
          en: "The server has ended. Start it, and connect to it again.",
          zh: "服务器已退出。请启动后重新连接。",
        },
      });
    }
    // A token passes the XSRF check by itself, unless a cookie is sent with it and is taken instead.
    if (this.#token) return { Authorization: `token ${this.#token}` };
    // Tornado asks only that cookie and header agree, so one can be made up before the server has set its own.
    if (!this.#cookies.has("_xsrf")) this.#cookies.set("_xsrf", crypto.randomUUID().replaceAll("-", ""));
    return {
      "Cookie": [...this.#cookies].map(([name, value]) => `${name}=${value}`).join("; "),
      "X-XSRFToken": this.#cookies.get("_xsrf")!,
    };
  }

  /** Words from outside, made fit for a reply. */
  #quote(text: string): string {
    const safe = this.#token ? text.replaceAll(this.#token, "[token]") : text;
    return safe.replace(/\s+/g, " ").trim().slice(0, REASON_LIMIT).replace(/\.$/, "");
  }
}

/** The API gives its reasons as JSON. Anything else is an error page, which says no more than its status. */
function reasonIn(body: string): string {
  try {
    const { message, reason } = JSON.parse(body);
    return [message, reason].find((text) => typeof text === "string" && text !== "") ?? "";
  } catch {
    return "";
  }
}
