/** The two notebook editors, each served on loopback from a folder, and the least that could stand for one. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { type Environment, pythonProgram, runToEnd } from "./environment.ts";
import { notebenchCommand } from "./notebench.ts";
import type { ElementPath } from "./panel_clock.ts";
import { family, isAlive } from "./processes.ts";
import { freePort, HOST } from "./python_server.ts";
import { pollUntil } from "./timing.ts";

export interface EditorServer extends AsyncDisposable {
  linkTo(notebook: string): string;
  /** Ends the notebook's kernel and forgets its tab, so that the next sample starts as this one did. */
  forget(notebook: string): Promise<void>;
}

export interface Editor {
  readonly name: string;
  readonly firstEditor: ElementPath;
  readonly firstOutput: ElementPath;
  /** Appears when the page is ready to run a cell, where that takes longer than showing it. */
  readonly kernelReady?: string;
  /** With `hasExtensions`, it loads those that the environment's packages bring. */
  serve(environment: Environment, root: string, hasExtensions?: boolean): Promise<EditorServer>;
}

function spawn([program, ...args]: string[], env: Record<string, string>, cwd: string): Deno.ChildProcess {
  return new Deno.Command(program, { args, cwd, env, clearEnv: true, stdin: "null", stdout: "piped", stderr: "null" })
    .spawn();
}

async function ask(url: string, headers: Record<string, string>, init: RequestInit = {}): Promise<string> {
  const response = await fetch(url, { ...init, headers: { ...headers, "content-type": "application/json" } });
  const text = await response.text();
  assert.ok(response.ok, `${url} answered ${response.status}: ${text}`);
  return text;
}

const FIRST_CELL = ["nb-app", "nb-notebook", "nb-cell"];

export const panel: Editor = {
  name: "notebench",
  firstEditor: [...FIRST_CELL, ".cm-content"],
  firstOutput: [...FIRST_CELL, "nb-output-area", "nb-terminal", ".lines"],
  async serve(environment, root) {
    const command = notebenchCommand(environment, "serve", "--port", "0", "--python", environment.python);
    const child = spawn(command, environment.env, root);
    for await (const line of createInterface(Readable.fromWeb(child.stdout as never))) {
      const [, url, token] = /(http:\/\/[^/\s]+\/)\S*token=([^&\s]+)/.exec(line) ?? [];
      if (!token) continue;
      return {
        linkTo: (path) => `${url}?${new URLSearchParams({ token, path })}`,
        async forget(path) {
          const body = JSON.stringify({ path, stop: true });
          await ask(`${url}api/restart_kernel`, { authorization: `Bearer ${token}` }, { method: "POST", body });
        },
        async [Symbol.asyncDispose]() {
          // That ends every `serve` on the host, so this one may have gone with another side's.
          await runToEnd(environment, notebenchCommand(environment, "stop"));
          await child.status;
        },
      };
    }
    assert.fail("notebench serve printed no link");
  },
};

/** The peers that share this Python bring extensions, which a plain JupyterLab would not load. */
const OTHERS_EXTENSIONS = [
  "jupyter_mcp_server",
  "jupyter_mcp_tools",
  "jupyter_server_fileid",
  "jupyter_server_nbmodel",
  "jupyter_server_ydoc",
];

function writeLabSettings(folder: string): void {
  const extension = join(folder, "@jupyterlab", "apputils-extension");
  Deno.mkdirSync(extension, { recursive: true });
  const settings = { fetchNews: "false", checkForUpdates: false };
  Deno.writeTextFileSync(join(extension, "notification.jupyterlab-settings"), JSON.stringify(settings));
}

export const jupyterLab: Editor = {
  name: "JupyterLab",
  firstEditor: ['.jp-Notebook [data-windowed-list-index="0"] .cm-content'],
  firstOutput: ['.jp-Notebook [data-windowed-list-index="0"] .jp-OutputArea-output'],
  kernelReady: '.jp-Notebook-ExecutionIndicator[data-status="idle"]',
  async serve(environment, root, hasExtensions) {
    const [port, token] = [freePort(), crypto.randomUUID()];
    const [settings, workspaces, noExtensions] = [0, 1, 2].map(() => environment.newFolder());
    writeLabSettings(settings);
    const child = spawn(
      [
        pythonProgram(environment, "jupyter-lab"),
        `--ip=${HOST}`,
        `--port=${port}`,
        "--ServerApp.port_retries=0",
        "--allow-root",
        "--no-browser",
        `--ServerApp.jpserver_extensions={${OTHERS_EXTENSIONS.map((name) => `"${name}": False`).join()}}`,
        '--ServerApp.tornado_settings={"page_config_data": {"buildCheck": False, "buildAvailable": False}}',
        ...hasExtensions ? [] : [`--LabApp.labextensions_path=${noExtensions}`],
        `--LabApp.user_settings_dir=${settings}`,
        `--LabApp.workspaces_dir=${workspaces}`,
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
      ],
      { ...environment.env, JUPYTER_TOKEN: token },
      root,
    );
    const url = `http://${HOST}:${port}`;
    const headers = { authorization: `token ${token}` };
    await pollUntil("JupyterLab to listen", () => {
      assert.ok(isAlive(child.pid), "JupyterLab ended");
      return Deno.connect({ hostname: HOST, port }).then((socket) => (socket.close(), true), () => false);
    });
    return {
      linkTo: (notebook) => `${url}/lab/tree/${notebook}?token=${token}`,
      async forget() {
        for (const { id } of JSON.parse(await ask(`${url}/api/sessions`, headers))) {
          await ask(`${url}/api/sessions/${id}`, headers, { method: "DELETE" });
        }
        for (const { name } of Deno.readDirSync(workspaces)) Deno.removeSync(join(workspaces, name));
      },
      async [Symbol.asyncDispose]() {
        for (const pid of family([child.pid]).filter(isAlive)) Deno.kill(pid, "SIGKILL");
        await child.output();
      },
    };
  },
};

const BARE_PAGE = `<!DOCTYPE html><textarea></textarea><pre></pre><script>
  onkeydown = async ({ key }) => {
    if (key === "Enter") document.querySelector("pre").textContent = await (await fetch("", { method: "POST" })).text();
  };
</script>`;

/** The browser's floor: Enter makes one request, which is answered at once, and the page shows the answer. */
export const barePage: Editor = {
  name: "A bare page that shows one fetch",
  firstEditor: ["textarea"],
  firstOutput: ["pre"],
  serve() {
    let runs = 0;
    const server = Deno.serve(
      { hostname: HOST, port: 0, onListen() {} },
      ({ method }) =>
        new Response(method === "POST" ? `run ${++runs}.` : BARE_PAGE, { headers: { "content-type": "text/html" } }),
    );
    return Promise.resolve({
      linkTo: () => `http://${HOST}:${server.addr.port}/`,
      async forget() {},
      [Symbol.asyncDispose]: () => server.shutdown(),
    });
  },
};
