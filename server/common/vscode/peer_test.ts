import assert from "node:assert/strict";
import { Failure } from "../failure.ts";
import { Peer } from "./peer.ts";

Deno.test("Peer carries a message larger than a WebSocket's limit, a failure's code, and the other side's end", async () => {
  const gone = new Failure("io_error", "Gone");
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    const { socket, response } = Deno.upgradeWebSocket(request);
    new Peer(socket, {
      count: (text) => text.replaceAll("€", "").length + text.length,
      refuse: () => Promise.reject(new Failure("locked", "No")),
      leave: () => new Promise(() => socket.close()),
    }, gone);
    return response;
  });
  const socket = new WebSocket(`ws://127.0.0.1:${server.addr.port}`);
  const peer = new Peer(socket, {}, gone);
  await new Promise((resolve) => socket.onopen = resolve);
  // Three bytes each, so that the parts end inside characters.
  assert.equal(await peer.call("count", "€".repeat(23_000_000)), 23_000_000);
  await assert.rejects(peer.call("refuse"), { code: "locked", message: "No" });
  await assert.rejects(peer.call("leave"), gone);
  await server.shutdown();
});
