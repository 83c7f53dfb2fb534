/** Starts Debian's Firefox and WebKitGTK under their WebDriver servers. Playwright drives only builds of its own. */
import { until } from "../support/product.ts";
import { GECKODRIVER } from "./geckodriver.ts";
import { Browser } from "./webdriver.ts";

/** It keeps its profile and caches in the sandbox, and ends with it. */
function start(box, program, args, env = {}, stdout = "null") {
  const own = { PATH: Deno.env.get("PATH"), HOME: box.folder, TMPDIR: box.folder, LANG: "C.UTF-8", ...env };
  const child = new Deno.Command(program, { args, env: own, clearEnv: true, stdout, stderr: "null" }).spawn();
  box.cleanUps.push(() => child[Symbol.asyncDispose]());
  return child;
}

async function connect(box, [program, ...args], env, capabilities) {
  const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const { port } = listener.addr;
  listener.close();
  start(box, program, [`--port=${port}`, ...args], env);
  const url = `http://127.0.0.1:${port}`;
  await until(() => fetch(`${url}/status`).then((reply) => reply.json(), () => false), program);
  const browser = await Browser.open(url, capabilities);
  box.cleanUps.push(() => browser.close());
  return browser;
}

export function firefox(box) {
  // Whatever Firefox asks of its makers ends here.
  const sink = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, () => new Response("", { status: 403 }));
  box.cleanUps.push(() => sink.shutdown());
  const proxy = `127.0.0.1:${sink.addr.port}`;
  const prefs = { "datareporting.policy.dataSubmissionEnabled": false, "toolkit.telemetry.unified": false };
  return connect(box, [GECKODRIVER, "--websocket-port=0"], { MOZ_CRASHREPORTER_DISABLE: "1" }, {
    proxy: { proxyType: "manual", httpProxy: proxy, sslProxy: proxy },
    "moz:firefoxOptions": { binary: "/usr/bin/firefox-esr", args: ["-headless"], prefs },
  });
}

/** WebKitGTK has no headless mode. */
export async function webkit(box) {
  const screen = start(box, "Xvfb", ["-displayfd", "1", "-screen", "0", "1280x1000x24"], {}, "piped");
  const { value } = await screen.stdout.getReader().read();
  const env = { DISPLAY: `:${new TextDecoder().decode(value).trim()}`, WEBKIT_DISABLE_COMPOSITING_MODE: "1" };
  return await connect(box, ["WebKitWebDriver"], { ...env, NO_AT_BRIDGE: "1" }, {});
}
