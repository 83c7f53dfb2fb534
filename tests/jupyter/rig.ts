/** Starts real Jupyter servers on loopback, each in folders of its own. */
import assert from "node:assert/strict";
import { delimiter, dirname, join } from "node:path";
import { until } from "../support/product.ts";
import { type Flavour, jupyterPython } from "./rig_install.ts";

/** Keeps a Jupyter program away from the user's own files, and from the network. */
export function privateJupyterEnv(folder: string, python: string): Record<string, string> {
  return {
    HOME: folder,
    PATH: [dirname(python), "/usr/bin", "/bin"].join(delimiter),
    LANG: "C.UTF-8",
    JUPYTER_RUNTIME_DIR: join(folder, "runtime"),
    JUPYTER_CONFIG_DIR: join(folder, "config"),
    JUPYTER_DATA_DIR: join(folder, "data"),
    IPYTHONDIR: join(folder, "ipython"),
    DO_NOT_TRACK: "1",
  };
}

const QUIET_LAB = [
  "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
  "--LabApp.news_url=None",
  "--LabApp.extension_manager=readonly",
  "--LabApp.expose_app_in_browser=True",
];

function labArguments(folder: string, collaborates: boolean): string[] {
  const extensions = collaborates ? "" : ', "jupyter_server_ydoc": False, "jupyter_server_fileid": False';
  return [
    ...["-m", "jupyterlab", ...QUIET_LAB],
    `--ServerApp.jpserver_extensions={"jupyter_lsp": False${extensions}}`,
    ...collaborates ? [] : [`--LabApp.labextensions_path=${join(folder, "no-extensions")}`],
  ];
}

export interface JupyterOptions {
  readonly flavour?: Flavour;
  /** False for a JupyterLab without jupyter-collaboration. */
  readonly collaborates?: boolean;
  /** By default a new folder, which goes when the server stops. */
  readonly root?: string;
  /** "" for none; by default a random one. */
  readonly token?: string;
  readonly baseUrl?: string;
  /** Files with which it serves HTTPS. */
  readonly certificate?: { cert: string; key: string };
  readonly args?: string[];
  readonly env?: Record<string, string>;
}

export class Jupyter {
  /** Ends in a slash. */
  url = "";
  log = "";
  readonly folder = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "notebench-jupyter-" }));
  readonly root: string;
  readonly token: string;
  /** Give it to the product as JUPYTER_RUNTIME_DIR, and the server is discovered. */
  readonly runtime: string;
  readonly child: Deno.ChildProcess;
  #ended = false;

  private constructor(readonly python: string, options: JupyterOptions) {
    this.root = options.root ?? join(this.folder, "root");
    this.token = options.token ?? crypto.randomUUID();
    const env = { ...privateJupyterEnv(this.folder, python), JUPYTER_TOKEN: this.token, ...options.env };
    this.runtime = env.JUPYTER_RUNTIME_DIR;
    Deno.mkdirSync(this.root, { recursive: true });
    this.child = new Deno.Command(python, {
      args: [
        ...options.flavour === "lab"
          ? labArguments(this.folder, options.collaborates ?? true)
          : ["-m", "jupyter_server"],
        ...["--ip=127.0.0.1", "--port=0", "--allow-root", "--no-browser"],
        `--ServerApp.root_dir=${this.root}`,
        `--ServerApp.base_url=${options.baseUrl ?? "/"}`,
        ...this.token ? [] : ["--IdentityProvider.token="],
        ...options.certificate
          ? [`--certfile=${options.certificate.cert}`, `--keyfile=${options.certificate.key}`]
          : [],
        ...options.args ?? [],
      ],
      cwd: this.folder,
      env,
      clearEnv: true,
      stdin: "null",
      stdout: "null",
      stderr: "piped",
    }).spawn();
    this.child.stderr.pipeThrough(new TextDecoderStream())
      .pipeTo(new WritableStream({ write: (text) => void (this.log += text) }));
    this.child.status.then(() => this.#ended = true);
  }

  static async start(options: JupyterOptions = {}): Promise<Jupyter> {
    const jupyter = new Jupyter(jupyterPython(options.flavour ?? "plain"), options);
    // It writes its runtime file once its port is bound. On a loaded machine that can outlast `until`.
    while (!jupyter.#readUrl()) {
      assert.ok(!jupyter.#ended, `Jupyter Server ended:\n${jupyter.log}`);
      await new Promise((resolve) => setTimeout(resolve, 20));
    }
    const { certificate } = options;
    using client = Deno.createHttpClient({ caCerts: certificate && [Deno.readTextFileSync(certificate.cert)] });
    await until(() => fetch(`${jupyter.url}api`, { client }).then((reply) => reply.json(), () => false));
    return jupyter;
  }

  #readUrl() {
    try {
      return this.url = JSON.parse(Deno.readTextFileSync(join(this.runtime, `jpserver-${this.child.pid}.json`))).url;
    } catch {
      return undefined;
    }
  }

  /** Calls the REST API as another program would. `path` is what follows `api/`. */
  async api(method: string, path: string, body?: unknown) {
    const headers = { "Authorization": `token ${this.token}`, "Cookie": "_xsrf=ab", "X-XSRFToken": "ab" };
    const reply = await fetch(`${this.url}api/${path}`, { method, headers, body: JSON.stringify(body) });
    const text = await reply.text();
    assert.ok(reply.ok, `${method} ${path}: ${reply.status} ${text}`);
    return text ? JSON.parse(text) : undefined;
  }

  /** Starts a notebook's kernel as JupyterLab does on opening it. */
  openSession(path: string, kernel = "python3") {
    return this.api("POST", "sessions", { path, name: path, type: "notebook", kernel: { name: kernel } });
  }

  /** Opens a notebook's room as a browser tab would, and holds it open until the server stops. */
  async holdRoom(path: string) {
    const format = { format: "json", type: "notebook" };
    const { fileId, sessionId } = await this.api("PUT", `collaboration/session/${encodeURI(path)}`, format);
    const query = new URLSearchParams({ sessionId, token: this.token });
    const socket = new WebSocket(`${this.url}api/collaboration/room/json:notebook:${fileId}?${query}`);
    await new Promise((resolve, reject) => Object.assign(socket, { onmessage: resolve, onclose: reject }));
  }

  /** Its kernels watch it, and end soon after. Asked politely it would take seconds, so its runtime file stays. */
  async kill() {
    if (!this.#ended) this.child.kill("SIGKILL");
    await this.child.status;
  }

  async stop() {
    await this.kill();
    // A kernel may still be writing its history.
    await until(() => Deno.remove(this.folder, { recursive: true }).then(() => true, () => false));
  }

  [Symbol.asyncDispose]() {
    return this.stop();
  }
}

/** Gives a server that is started on first use, and stopped after the file's last test. Call it at the top level. */
export function sharedJupyter(options: JupyterOptions = {}): () => Promise<Jupyter> {
  let started: Promise<Jupyter> | undefined;
  Deno.test.afterAll(async () => await (await started)?.stop());
  return () => started ??= Jupyter.start(options);
}
