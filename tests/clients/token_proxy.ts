import { once } from "node:events";
import { createServer, request } from "node:http";

/** Gives a loopback origin that adds the token and changes nothing else: Host and Origin arrive as they were sent. */
export async function startTokenProxy(box, service) {
  const { hostname, port } = new URL(service.url);
  const proxy = createServer((incoming, outgoing) => {
    const { method, url: path } = incoming;
    const headers = { ...incoming.headers, ...service.authorization };
    const onward = request({ hostname, port, method, path, headers, agent: false }, (reply) => {
      outgoing.writeHead(reply.statusCode, reply.headers).flushHeaders();
      reply.on("error", () => outgoing.destroy()).pipe(outgoing).on("close", () => reply.destroy());
    });
    incoming.pipe(onward).on("error", () => outgoing.destroy());
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  box.cleanUps.push(() => {
    const closed = once(proxy.close(), "close");
    proxy.closeAllConnections();
    return closed;
  });
  return `http://127.0.0.1:${proxy.address().port}`;
}
