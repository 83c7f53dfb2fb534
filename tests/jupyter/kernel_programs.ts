/** Starts a real Kernel Gateway or JupyterHub on loopback, in folders of its own. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { delay } from "../../server/common/delay.ts";
import { until } from "../support/product.ts";
import { quietPorts } from "./quiet_ports.ts";
import { privateJupyterEnv } from "./rig.ts";
import { HUB_PROXY, jupyterPython } from "./rig_install.ts";

/** Some programs that serve one URL. */
class Service {
  url = "";
  log = "";
  readonly token = crypto.randomUUID();
  readonly folder = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "notebench-remote-" }));
  readonly #children = [];
  #hasFailed = false;

  spawn(program, args, options) {
    const settings = { args, cwd: this.folder, clearEnv: true, stdin: "null", stdout: "null", stderr: "piped" };
    const child = new Deno.Command(program, { ...settings, ...options }).spawn();
    child.stderr.pipeThrough(new TextDecoderStream())
      .pipeTo(new WritableStream({ write: (text) => void (this.log += text) }));
    const entry = { child, hasEnded: false };
    child.status.then(() => entry.hasEnded = this.#hasFailed = true);
    this.#children.push(entry);
  }

  /** Undefined while nothing listens there. */
  async ask(method, url) {
    const headers = { Authorization: `token ${this.token}` };
    const reply = await fetch(url, { method, headers, redirect: "manual" }).catch(() => undefined);
    const text = await reply?.text();
    return reply?.ok ? JSON.parse(text || "{}") : undefined;
  }

  api(method, path) {
    return this.ask(method, `${this.url}api/${path}`);
  }

  /** On a loaded machine a start can outlast `until`. */
  async started(condition) {
    while (!await condition()) {
      if (this.#hasFailed) await this.stop().then(() => assert.fail(`A program ended:\n${this.log}`));
      await delay(50);
    }
  }

  async stop() {
    for (const { child, hasEnded } of this.#children.toReversed()) {
      if (!hasEnded) child.kill("SIGTERM");
      await child.status;
    }
    await until(() => Deno.remove(this.folder, { recursive: true }).then(() => true, () => false));
  }
}

/** Its kernels work below `root`. It speaks only the older, JSON encoding of messages, as Enterprise Gateway does. */
export async function startGateway(root) {
  const [python, gateway, [port]] = [jupyterPython("remote"), new Service(), quietPorts(1)];
  const env = privateJupyterEnv(gateway.folder, python);
  gateway.url = `http://127.0.0.1:${port}/`;
  gateway.spawn(python, [
    ...["-m", "kernel_gateway", "--ip=127.0.0.1", `--port=${port}`, "--port_retries=0"],
    "--JupyterWebsocketPersonality.list_kernels=True",
    "--ZMQChannelsWebsocketConnection.kernel_ws_protocol=",
  ], { cwd: root, env: { ...env, KG_AUTH_TOKEN: gateway.token, KG_ENV_PROCESS_WHITELIST: Object.keys(env).join() } });
  await gateway.started(() => gateway.api("GET", "kernels"));
  return gateway;
}

/** A hub with one user, "me", whose server is running and serves `root`. */
export async function startHub(root) {
  const [python, hub, [port, proxyApi, hubApi, userPort]] = [jupyterPython("remote"), new Service(), quietPorts(4)];
  const env = privateJupyterEnv(hub.folder, python);
  const secret = { CONFIGPROXY_AUTH_TOKEN: crypto.randomUUID() };
  const origin = `http://127.0.0.1:${port}`;
  Deno.writeTextFileSync(
    join(hub.folder, "hub.json"),
    JSON.stringify({
      JupyterHub: {
        bind_url: origin,
        hub_bind_url: `http://127.0.0.1:${hubApi}`,
        authenticator_class: "null",
        spawner_class: "simple",
        api_tokens: { [hub.token]: "me" },
      },
      Authenticator: { allowed_users: ["me"] },
      ConfigurableHTTPProxy: { should_start: false, api_url: `http://127.0.0.1:${proxyApi}` },
      SimpleLocalProcessSpawner: { home_dir_template: hub.folder },
      Spawner: {
        args: ["--allow-root"],
        port: userPort,
        notebook_dir: root,
        env_keep: Object.keys(env),
        http_timeout: 120,
        start_timeout: 120,
      },
    }),
  );
  hub.url = `${origin}/user/me/`;
  hub.spawn(Deno.execPath(), [
    ...["run", "-A", "--cached-only", ...HUB_PROXY],
    ...["--ip=127.0.0.1", `--port=${port}`, "--api-ip=127.0.0.1", `--api-port=${proxyApi}`],
  ], { clearEnv: false, env: { ...secret, DENO_NO_UPDATE_CHECK: "1" } });
  hub.spawn(python, ["-m", "jupyterhub", "--config=hub.json"], { env: { ...env, ...secret } });
  await hub.started(() => hub.ask("POST", `${origin}/hub/api/users/me/server`));
  await hub.started(() => hub.api("GET", "status"));
  return hub;
}
