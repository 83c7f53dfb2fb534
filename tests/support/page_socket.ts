/** The WebSocket that a page opens, for tests that play the page's part. */
import { once } from "node:events";
import WebSocket from "ws";
import { decodePacket } from "../../server/common/widgets/packets.ts";
import { until } from "./product.ts";

/** The status with which a handshake is answered. */
export function handshake(url: string, ticket: string, headers: Record<string, string> = {}): Promise<number> {
  const socket = new WebSocket(url, ticket, { headers });
  return new Promise<number>((resolve, reject) => {
    socket.on("open", () => resolve(101)).on("error", reject);
    socket.on("unexpected-response", (_, { statusCode }) => resolve(statusCode!));
  }).finally(() => socket.terminate());
}

export class PageSocket {
  readonly pieces: string[] = [];
  /** Those of widgets. */
  readonly packets = [];
  #unread = 0;
  #isReading = true;

  static async open(service, query = "", client = "page") {
    const { ticket } = await service.api("ticket", {}, { "x-notebench-client": client });
    const page = new PageSocket();
    page.socket = new WebSocket(`${service.url}api/socket?${query}`, ticket);
    page.socket.on("error", () => {}).on("message", (data, isBinary) => {
      if (isBinary) return page.packets.push(decodePacket(new Uint8Array(data)));
      page.pieces.push(String(data));
      page.#unread++;
      page.setReading(page.#isReading);
    });
    page.closed = new Promise((resolve) => page.socket.on("close", resolve));
    service.box.cleanUps.push(() => page.socket.terminate());
    await once(page.socket, "open");
    return page;
  }

  get events() {
    const lines = this.pieces.join("").split("\n").slice(0, -1);
    return lines.filter((line) => line.startsWith("data: ")).map((line) => JSON.parse(line.slice(6)));
  }

  /** A page that has stalled still gets messages, but does not say that it has read them. */
  setReading(isReading: boolean): void {
    this.#isReading = isReading;
    for (; isReading && this.#unread > 0; this.#unread--) this.socket.send('{"type":"read"}');
  }

  async until(test) {
    await until(() => this.events.some(test), "an event");
    return this.events.find(test);
  }
}
