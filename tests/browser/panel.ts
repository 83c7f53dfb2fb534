/** Drives the panel in a real Chromium, against `notebench serve` in a sandbox. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import axe, { type AxeResults } from "axe-core";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { Sandbox } from "../support/product.ts";
import { Service } from "../support/service.ts";

const BROWSERS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
const PATIENCE_MS = 60_000;

export function launchBrowser(): Promise<Browser> {
  const folders = (Deno.env.get("PATH") ?? "").split(delimiter);
  const executablePath = Deno.env.get("NOTEBENCH_BROWSER") ??
    BROWSERS.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  assert.ok(executablePath, "No Chromium is on PATH. Install one, or name it in NOTEBENCH_BROWSER.");
  return chromium.launch({ executablePath, args: QUIET });
}

export interface Served {
  /** Such as `http://127.0.0.1:40000/`. */
  readonly baseUrl: string;
  readonly token: string;
  stop(): Promise<void>;
}

/** Runs `notebench serve` on the sandbox's root, on any free port unless `args` names one. */
export async function serve(box: Sandbox, args: string[] = []): Promise<Served> {
  const port = args.includes("--port") ? [] : ["--port", "0"];
  const service = await Service.start(box, [...port, ...args]);
  return { baseUrl: service.url, token: service.token, stop: async () => void await service.stop() };
}

export interface Panel {
  readonly box: Sandbox;
  readonly page: Page;
  readonly served: Served;
  /** Goes to the panel, with its token, and waits for that notebook's element or else for the app. */
  open(path?: string, options?: { cell?: string; page?: Page }): Promise<void>;
  /** Lets console errors that match pass, for a test that causes them on purpose. */
  allowErrors(pattern: RegExp): void;
  /** Stops `serve` and kills the host, awaits `whileDown`, and serves on the same port again. */
  restart(whileDown?: () => Promise<unknown>): Promise<void>;
}

export interface PanelOptions extends BrowserContextOptions {
  /** More arguments for `serve`. */
  readonly args?: string[];
  /** More of its environment, given the sandbox. */
  readonly env?: (box: Sandbox) => Record<string, string>;
  readonly ignore?: boolean;
}

/** Fails if the page logs an error, throws, or asks anything of a host other than this machine. */
export async function withPanel(
  browser: Browser,
  { args = [], env, ...options }: PanelOptions,
  body: (panel: Panel) => Promise<void>,
): Promise<void> {
  const box = new Sandbox();
  Object.assign(box.env, env?.(box));
  const context = await browser.newContext({ viewport: { width: 1200, height: 800 }, locale: "en-US", ...options });
  context.setDefaultTimeout(PATIENCE_MS);
  const faults: string[] = [];
  // Chromium logs every refused request, though a refusal is an answer that the panel handles.
  const allowed = [/^Failed to load resource: the server responded with a status of 4\d\d.* \S+\/api\//];
  context.on("console", (line) => line.type() === "error" && faults.push(`${line.text()} ${line.location().url}`));
  context.on("weberror", (error) => faults.push(`Uncaught ${error.error().stack}`));
  await context.route((url) => url.protocol.startsWith("http") && url.hostname !== "127.0.0.1", (route) => {
    faults.push(`Asked another host for ${route.request().url()}`);
    return route.abort();
  });
  let served: Served | undefined;
  try {
    const [first] = await Promise.all([context.newPage(), serve(box, args).then((started) => served = started)]);
    const { baseUrl, token } = served!;
    await body({
      box,
      page: first,
      served: { baseUrl, token, stop: () => served!.stop() },
      allowErrors: (pattern) => void allowed.push(pattern),
      async open(path, { cell, page = first } = {}) {
        await page.goto(`${baseUrl}?${new URLSearchParams({ token, ...path && { path }, ...cell && { cell } })}`);
        await page.locator(path ? "nb-notebook:visible" : "nb-app").waitFor({ state: "attached" });
      },
      async restart(whileDown) {
        allowed.push(/net::ERR_/, /^WebSocket connection to /);
        await served!.stop();
        if ((await box.status()).pid) await box.killHost();
        await whileDown?.();
        served = await serve(box, [...args, "--port", new URL(baseUrl).port]);
      },
    });
    assert.deepEqual(faults.filter((fault) => !allowed.some((pattern) => pattern.test(fault))), []);
  } catch (error) {
    if (faults.length > 0) console.error(`The page had logged:\n${faults.join("\n")}`);
    throw error;
  } finally {
    await context.close();
    await served?.stop();
    await box.close();
  }
}

let shared: Promise<Browser> | undefined;
let closesShared = false;

/** A test with a sandbox, a server and a browser profile of its own. A file's tests share one Chromium. */
export function panelTest(name: string, body: (panel: Panel) => Promise<void>, options: PanelOptions = {}): void {
  if (!closesShared) Deno.test.afterAll(async () => await (await shared)?.close());
  closesShared = true;
  const { ignore, ...rest } = options;
  Deno.test({ name, ignore, fn: async () => withPanel(await (shared ??= launchBrowser()), rest, body) });
}

/** What axe finds serious or critical in the page as it is now, a line for each element. */
export async function axeFindings(page: Page): Promise<string[]> {
  // The page's own policy would refuse a script element.
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<AxeResults>("axe.run({ iframes: false })");
  return violations.filter(({ impact }) => impact === "serious" || impact === "critical").flatMap(({ id, nodes }) =>
    nodes.map(({ target, failureSummary }) => `${id} at ${target.flat().join(" >> ")}: ${failureSummary}`)
  );
}
