/** The least that a widget in a sandbox can take: a native slider, a socket, and a Python that only answers. */
import type { Editor } from "./panel_servers.ts";

const HOST = "127.0.0.1";
const ANSWERER = "import os\nwhile value := os.read(0, 99): os.write(1, b'got %s.' % value)";

const FRAME = `<input type="range" max="10000" value="0"><p class="answer">got 0.</p>
<script>
  onmessage = ({ ports: [port] }) => {
    oninput = ({ target }) => port.postMessage(target.value);
    port.onmessage = ({ data }) => document.querySelector("p").textContent = data;
  };
</script>`;

const PAGE = `<iframe sandbox="allow-scripts" src="frame"></iframe>
<script>
  const { port1, port2 } = new MessageChannel();
  const socket = new WebSocket("socket");
  port1.onmessage = ({ data }) => socket.send(data);
  socket.onmessage = ({ data }) => port1.postMessage(data);
  onload = () => frames[0].postMessage(null, "*", [port2]);
</script>`;

export const bareSlider: Editor = {
  name: "A bare frame, socket and Python",
  firstEditor: [],
  firstOutput: [],
  serve({ python }) {
    const child = new Deno.Command(python, { args: ["-c", ANSWERER], stdin: "piped", stdout: "piped" }).spawn();
    const writer = child.stdin.getWriter();
    const server = Deno.serve({ hostname: HOST, port: 0, onListen() {} }, (request) => {
      if (!request.url.endsWith("/socket")) {
        return new Response(request.url.endsWith("/frame") ? FRAME : PAGE, {
          headers: { "content-type": "text/html" },
        });
      }
      const { socket, response } = Deno.upgradeWebSocket(request);
      socket.onmessage = ({ data }) => writer.write(new TextEncoder().encode(data));
      socket.onopen = async () => {
        for await (const answer of child.stdout) socket.send(new TextDecoder().decode(answer));
      };
      return response;
    });
    return Promise.resolve({
      linkTo: () => `http://${HOST}:${server.addr.port}/`,
      async forget() {},
      async [Symbol.asyncDispose]() {
        await writer.close();
        await Promise.all([child.status, server.shutdown()]);
      },
    });
  },
};
