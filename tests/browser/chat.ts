/** A chat with MCP Apps in Chromium, between a real MCP client and the product. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { readBundle, runBundler } from "../../scripts/bundler.ts";
import { appAgent } from "../support/app_agent.ts";
import { Sandbox } from "../support/product.ts";
import { launchBrowser } from "./panel.ts";

/** What the specification has a host apply to a resource that declares no domains. */
const DEFAULT_POLICY = "default-src 'none'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; " +
  "img-src 'self' data:; media-src 'self' data:; object-src 'none'; connect-src 'none'; frame-src 'none'; base-uri 'self'";

const CHAT = `<!doctype html><html lang="en"><title>Chat</title><link rel="icon" href="data:,">
<style>body { max-width: 720px; margin: 16px auto } iframe { display: block; width: 100%; margin: 12px 0; border: 0 }</style>
<body><script type="module" src="chat.js"></script>`;

const PROXY = `<!doctype html><meta name="color-scheme" content="light dark">
<style>body { margin: 0 } iframe { display: block; width: 100%; height: 100vh; border: 0 }</style>
<body><script>
  const view = document.createElement("iframe");
  view.sandbox.add("allow-scripts", "allow-same-origin");
  addEventListener("message", ({ source, data }) => {
    if (source === view.contentWindow) parent.postMessage(data, "*");
    else if (source !== parent) return;
    else if (data.method !== "ui/notifications/sandbox-resource-ready") view.contentWindow.postMessage(data, "*");
    else document.body.append(Object.assign(view, { srcdoc: data.params.html }));
  });
  parent.postMessage({ jsonrpc: "2.0", method: "ui/notifications/sandbox-proxy-ready", params: {} }, "*");
</script>`;

function listen(answer) {
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, answer);
  return { url: `http://127.0.0.1:${server.addr.port}/`, server };
}

async function bundleChat() {
  const file = await Deno.makeTempFile({ suffix: ".js" });
  await runBundler("--platform", "browser", "--output", file, join(import.meta.dirname, "chat_page.ts"));
  const script = readBundle(file);
  await Deno.remove(file);
  return script;
}

class Chat {
  /** The links that cards have asked to open. */
  links = [];
  /** The names of the tools that cards have called. */
  calls = [];
  /** Names of tools, or "openLink", that the chat does not pass on. */
  refused = new Set();
  #shown = new Map();

  constructor(box, agent, page, proxy) {
    Object.assign(this, { box, agent, page, proxy });
  }

  async fromCard(method, params) {
    const { client } = this.agent;
    if (this.refused.has(params.name ?? method)) throw new Error("The person did not allow this");
    if (method === "openLink") {
      this.links.push(params.url);
      return {};
    }
    if (method === "callTool") this.calls.push(params.name);
    return await client[method](params);
  }

  /** Calls a tool as the model, and shows its card. Gives what finds things in that. */
  async call(name, args, options = {}) {
    const { client } = this.agent;
    const tool = (await client.listTools()).tools.find((one) => one.name === name);
    const result = await client.callTool({ name, arguments: args });
    const id = `card${this.#shown.size}`;
    const card = this.page.frameLocator(`#${id}`).frameLocator("iframe");
    this.#shown.set(card, {
      id,
      uri: tool._meta.ui.resourceUri,
      args,
      result,
      proxy: this.proxy,
      locale: "en-US",
      ...options,
    });
    await this.#show(card);
    return card;
  }

  /** Draws a card anew, as when a conversation is opened again. A polite chat tells the old one first. */
  async redraw(card, { isPolite = false, ...options } = {}) {
    await this.page.evaluate((args) => globalThis.chat.remove(...args), [this.#shown.get(card).id, isPolite]);
    Object.assign(this.#shown.get(card), options);
    await this.#show(card);
  }

  /** The JSON of a card's state, once that has this text. */
  async keptByChat(card, text) {
    const withText = ([id, text]) => {
      const json = JSON.stringify(globalThis.chat.stateOf(id) ?? null);
      return json.includes(text) && json;
    };
    return await (await this.page.waitForFunction(withText, [this.#shown.get(card).id, text])).jsonValue();
  }

  setTheme(theme) {
    return Promise.all([
      this.page.emulateMedia({ colorScheme: theme }),
      this.page.evaluate((theme) => globalThis.chat.setTheme(theme), theme),
    ]);
  }

  async screenshot(name) {
    const folder = Deno.env.get("NOTEBENCH_SCREENSHOTS");
    if (folder) await this.page.screenshot({ path: join(folder, `chat_${name}.png`) });
  }

  async #show(card) {
    const { id, ...shown } = this.#shown.get(card);
    await this.page.evaluate(([id, shown]) => globalThis.chat.show(id, shown), [id, shown]);
  }
}

let shared;
let closesShared = false;

/** Fails if a page throws or logs an error, as it does for whatever the policy refuses, unless `allowed` matches that. */
export function chatTest(name, body, { allowed = /^$/, height = 1400 } = {}) {
  if (!closesShared) Deno.test.afterAll(async () => await (await shared)?.[0].close());
  closesShared = true;
  Deno.test(name, async () => {
    const [browser, script] = await (shared ??= Promise.all([launchBrowser(), bundleChat()]));
    const box = new Sandbox();
    const served = (text, type, more) => new Response(text, { headers: { "content-type": type, ...more } });
    let chat;
    const site = listen(async (request) => {
      const name = new URL(request.url).pathname.slice(1);
      if (request.method === "GET") return name ? served(script, "text/javascript") : served(CHAT, "text/html");
      const answer = chat.fromCard(name, await request.json());
      return Response.json(await answer.then((result) => ({ result }), ({ message }) => ({ error: message })));
    });
    const proxies = [0, 1].map(() =>
      listen(() => served(PROXY, "text/html", { "content-security-policy": DEFAULT_POLICY }))
    );
    const context = await browser.newContext({ viewport: { width: 780, height }, locale: "en-US" });
    context.setDefaultTimeout(60_000);
    const faults = [];
    context.on("console", (line) => line.type() === "error" && faults.push(line.text()));
    context.on("weberror", (error) => faults.push(`Uncaught ${error.error().stack}`));
    try {
      const [page, agent] = await Promise.all([context.newPage(), appAgent(box)]);
      chat = new Chat(box, agent, page, proxies[0].url);
      await page.goto(site.url);
      await body({ chat, box, agent, page, otherProxy: proxies[1].url }).catch(async (error) => {
        await chat.screenshot("failure");
        throw error;
      });
      assert.deepEqual(faults.filter((fault) => !allowed.test(fault)), []);
    } catch (error) {
      if (faults.length > 0) console.error(`The page had logged:\n${faults.join("\n")}`);
      throw error;
    } finally {
      await context.close();
      await Promise.all([site, ...proxies].map(({ server }) => server.shutdown()));
      await box.close();
    }
  });
}
