/** What else is around a kernel on a server: a person's JupyterLab, and a network that fails. */
import WebSocket from "ws";
import { until } from "../support/product.ts";

/** Uses a kernel as a tab of JupyterLab does, with none of the product's code. */
export class Tab {
  readonly #session = crypto.randomUUID();
  readonly #messages = [];
  readonly #socket;

  private constructor({ url, token }, id) {
    const address = `${url.replace("http", "ws")}api/kernels/${id}/channels?session_id=${this.#session}`;
    this.#socket = new WebSocket(address, { headers: { Authorization: `token ${token}` } });
    this.#socket.on("message", (data, isBinary) => isBinary || this.#messages.push(JSON.parse(String(data))));
  }

  static async open(jupyter, path) {
    const { kernel } = await jupyter.openSession(path);
    const tab = Object.assign(new Tab(jupyter, kernel.id), { kernelId: kernel.id });
    await new Promise((resolve, reject) => tab.#socket.on("open", resolve).on("error", reject));
    await tab.#heard(tab.#send("kernel_info_request", {}), "kernel_info_reply");
    return tab;
  }

  /** Resolves once the code has begun. `reply` gives the content of its reply. */
  async start(code) {
    const id = this.#execute(code);
    await this.#heard(id, "execute_input");
    return { reply: () => this.#heard(id, "execute_reply") };
  }

  /** Waits for no broadcast, which a socket can miss just after a restart. */
  run(code) {
    return this.#heard(this.#execute(code), "execute_reply");
  }

  [Symbol.dispose]() {
    this.#socket.terminate();
  }

  #execute(code) {
    return this.#send("execute_request", { code, silent: false, store_history: true, stop_on_error: true });
  }

  #send(msg_type, content) {
    const header = { msg_id: crypto.randomUUID(), msg_type, session: this.#session, version: "5.3", username: "" };
    this.#socket.send(JSON.stringify({ channel: "shell", header, parent_header: {}, metadata: {}, content }));
    return header.msg_id;
  }

  async #heard(id, type) {
    const find = () => this.#messages.find((one) => one.parent_header.msg_id === id && one.header.msg_type === type);
    await until(find, type);
    return find().content;
  }
}

/** Passes TCP on to a server on loopback, and fails on request. */
export class FlakyProxy {
  /** While set, new connections are closed at once. */
  isDown = false;
  /** What goes this way, "up" or "down", vanishes until the next cut. */
  loses;
  lostBytes = 0;
  readonly url;
  readonly #listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  readonly #open = new Set();

  constructor(public target) {
    this.url = `http://127.0.0.1:${this.#listener.addr.port}/`;
    (async () => {
      for await (const client of this.#listener) this.#relay(client).catch(() => this.#close(client));
    })();
  }

  cut({ staysDown = false } = {}) {
    this.isDown = staysDown;
    for (const connection of this.#open) this.#close(connection);
    this.loses = undefined;
    this.lostBytes = 0;
  }

  [Symbol.dispose]() {
    this.#listener.close();
    this.cut();
  }

  async #relay(client) {
    this.#open.add(client);
    const server = await Deno.connect({ hostname: "127.0.0.1", port: Number(new URL(this.target).port) });
    this.#open.add(server);
    if (!this.isDown) await Promise.race([this.#pump(client, server, "up"), this.#pump(server, client, "down")]);
    for (const connection of [client, server]) this.#close(connection);
  }

  async #pump(from, to, direction) {
    const buffer = new Uint8Array(65536);
    try {
      to.setNoDelay(true);
      for (let size; (size = await from.read(buffer)) !== null;) {
        if (this.loses === direction) this.lostBytes += size;
        else for (let sent = 0; sent < size;) sent += await to.write(buffer.subarray(sent, size));
      }
    } catch {
      // It was cut.
    }
  }

  #close(connection) {
    if (this.#open.delete(connection)) connection.close();
  }
}

/** Python that waits until a file of this name is in the kernel's folder. */
export function waitFor(name) {
  return `while not __import__("os").path.exists("${name}"): __import__("time").sleep(0.01)`;
}
