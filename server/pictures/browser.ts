/** Has a headless browser show one of the panel's own frames, and takes its picture. */
import type { Readable, Writable } from "node:stream";
import type { Chart } from "../common/outputs/charts/spec.ts";
import { oneLine } from "../common/outputs/clip.ts";
import { envWithoutToken } from "../system/secrets.ts";
import { pageOfChart, readFramePage } from "./frame_page.ts";
import { ChartFault, type Painter, type Raster, textsEndingIn } from "./painter.ts";

const FLAGS = [
  "--headless",
  // A port would let every user of the machine drive the browser. It also ends when this pipe closes.
  "--remote-debugging-pipe",
  "--host-resolver-rules=MAP * ~NOTFOUND",
  "--no-proxy-server",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-breakpad",
  "--disable-extensions",
  "--disable-sync",
  "--no-first-run",
  "--password-store=basic",
  "--use-mock-keychain",
  "--disable-dev-shm-usage",
  "--hide-scrollbars",
  // Plotly draws large scatters and all 3D with WebGL, and a server has no graphics card.
  "--use-angle=swiftshader",
  "--enable-unsafe-swiftshader",
];
const CLOSING_MS = 3_000;
const VIEWPORT = { width: 800, height: 600, deviceScaleFactor: 1, mobile: false };
const THEME = { scheme: "light", text: "#1d232b", font: "sans-serif" };

/** These run in the tab, which plays the panel's part. The frame's own policy keeps it from the network. */
const OPEN = `(html) => new Promise((resolve) => {
  onmessage = ({ data }) => data.ready && resolve();
  document.body.innerHTML = '<iframe style="position: fixed; inset: 0; width: 100%; height: 100%; border: 0"></iframe>';
  document.body.firstChild.srcdoc = html + "<style>.modebar { display: none }</style>";
})`;
const SHOW = `(json) => new Promise((resolve) => {
  let refused;
  onmessage = ({ data }) => {
    refused ??= data.refused;
    if (data.failure) resolve({ failure: data.failure });
    if (!data.drawn) return;
    const { x, y, width, height } = frames[0].document.querySelector("main svg, main canvas").getBoundingClientRect();
    resolve({ x, y, width, height, refused });
  };
  frames[0].postMessage(JSON.parse(json), "*");
})`;

// deno-lint-ignore no-explicit-any
type Answer = Record<string, any>;

/** `scaleFor` gives the pixels of the picture for each CSS pixel of a chart. */
export async function startBrowser(
  program: string,
  scaleFor: (width: number, height: number) => number,
): Promise<Painter<Raster>> {
  // Only this module can give a child more than three pipes.
  const { spawn } = await import("node:child_process");
  const profile = await Deno.makeTempDir({ prefix: "notebench-browser-" });
  // Chrome refuses to start as root with its sandbox.
  const args = [...FLAGS, `--user-data-dir=${profile}`, ...Deno.uid() === 0 ? ["--no-sandbox"] : []];
  const child = spawn(program, args, { env: envWithoutToken(), stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
  const ended = new Promise((resolve) => child.once("exit", resolve).once("error", resolve));
  const [requests, answers] = child.stdio.slice(3) as [Writable?, Readable?];
  requests?.on("error", () => {});
  const messages = answers && textsEndingIn("\0", answers);
  let lastId = 0;

  /** One call of the DevTools protocol. Calls do not overlap. */
  async function call(method: string, params: object = {}, sessionId?: string): Promise<Answer> {
    const id = ++lastId;
    requests?.write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    while (true) {
      const next = await Promise.race([messages?.next().catch(() => {}), ended.then(() => {})]);
      if (!next || next.done) throw new Error(`the browser ${program} ended or did not start`);
      const answer = JSON.parse(next.value);
      if (answer.id !== id) continue;
      if (answer.error) throw new Error(answer.error.message);
      return answer.result;
    }
  }

  async function evaluate(sessionId: string, script: string, argument: string): Promise<Answer> {
    const expression = `(${script})(${JSON.stringify(argument)})`;
    return (await call("Runtime.evaluate", { expression, awaitPromise: true, returnByValue: true }, sessionId)).result
      .value;
  }

  async function openTab(page: string): Promise<string> {
    const { targetId } = await call("Target.createTarget", { url: "about:blank" });
    const { sessionId } = await call("Target.attachToTarget", { targetId, flatten: true });
    await call("Emulation.setDeviceMetricsOverride", VIEWPORT, sessionId);
    await evaluate(sessionId, OPEN, (await readFramePage(page)).html);
    return sessionId;
  }

  let tab: { page: string; sessionId: string } | undefined;
  return {
    async draw(chart: Chart) {
      const page = pageOfChart(chart);
      const sessionId = tab?.page === page ? tab.sessionId : await openTab(page);
      // After a failure, the tab may still be at work on that chart.
      tab = undefined;
      const { failure, refused, ...box } = await evaluate(sessionId, SHOW, JSON.stringify({ ...chart, theme: THEME }));
      if (failure) throw new ChartFault(failure);
      // A chart that is wider than its frame scrolls inside it.
      const size = { width: Math.max(VIEWPORT.width, Math.ceil(box.x + box.width)) };
      const resize = (to: object): Promise<Answer> =>
        call("Emulation.setDeviceMetricsOverride", { ...VIEWPORT, ...to }, sessionId);
      await resize({ ...size, height: Math.ceil(box.y + box.height) });
      const clip = { ...box, scale: scaleFor(box.width, box.height) };
      const { data } = await call("Page.captureScreenshot", { clip }, sessionId);
      await resize({});
      tab = { page, sessionId };
      return { base64: data, width: Math.round(box.width), flaw: refused && `it needs ${oneLine(refused, 200)}` };
    },
    async close() {
      // A browser that is killed leaves files in the temporary folder, so it is asked first.
      requests?.write(`${JSON.stringify({ id: ++lastId, method: "Browser.close" })}\0`);
      const timer = setTimeout(() => child.kill("SIGKILL"), CLOSING_MS);
      await ended;
      clearTimeout(timer);
      requests?.destroy();
      answers?.destroy();
      // The browser's own children may write there for a moment longer.
      const { rm } = await import("node:fs/promises");
      await rm(profile, { recursive: true, force: true, maxRetries: 5 }).catch(() => {});
    },
  };
}
