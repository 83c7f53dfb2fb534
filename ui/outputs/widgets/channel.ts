/// <reference lib="dom" />
import {
  decodePacket,
  encodePacket,
  type FromPage,
  type FromView,
  READ_BATCH,
  type ToPage,
  type ToView,
} from "../../../server/common/widgets/packets.ts";
import { REQUEST_LIMIT } from "../../../server/common/request_limit.ts";
import type { Api } from "../../api/client.ts";

export interface Watch {
  /** False if the packet is too large to send. */
  send(packet: FromView): boolean;
  stop(): void;
}

interface Watcher {
  readonly path: string;
  readonly id: string;
  readonly onPacket: (packet: ToView) => void;
}

const channels = new WeakMap<Api, WidgetChannel>();

/** All the widgets of a page, on the binary half of its one WebSocket. */
export class WidgetChannel {
  readonly #api: Api;
  readonly #watchers = new Map<number, Watcher>();
  #viewCount = 0;
  #readCount = 0;

  static of(api: Api): WidgetChannel {
    if (!channels.has(api)) channels.set(api, new WidgetChannel(api));
    return channels.get(api)!;
  }

  private constructor(api: Api) {
    this.#api = api;
    api.binary.onMessage = (bytes) => {
      if (++this.#readCount % READ_BATCH === 0) this.#send({ type: "read" });
      const packet = decodePacket(bytes) as ToPage;
      this.#watchers.get(packet.view)?.onPacket(packet);
    };
    api.onConnection((connection) => {
      if (connection !== "online") this.#readCount = 0;
      for (const [view, watcher] of this.#watchers) {
        if (connection === "online") this.#begin(view, watcher);
        else watcher.onPacket({ type: "ended" });
      }
    });
  }

  /** The packets start with `begin`, which comes again after each reconnection. */
  watch(watcher: Watcher): Watch {
    const view = ++this.#viewCount;
    this.#watchers.set(view, watcher);
    if (this.#api.connection === "online") this.#begin(view, watcher);
    return {
      send: (packet) => this.#send({ ...packet, view }),
      stop: () => void (this.#watchers.delete(view) && this.#send({ type: "leave", view })),
    };
  }

  #begin(view: number, { path, id, onPacket }: Watcher): void {
    // Where a proxy passes no WebSocket, the page has only its events.
    if (this.#api.binary.send) this.#send({ type: "watch", view, path, id });
    else onPacket({ type: "begin", status: "missing" });
  }

  #send(packet: FromPage): boolean {
    const bytes = encodePacket(packet);
    if (bytes.length > REQUEST_LIMIT) return false;
    this.#api.binary.send?.(bytes);
    return true;
  }
}
