// A host for a test to kill: runs the code of its first argument and copies what that prints to stdout.
import { Session } from "./session.ts";

const session = await Session.open();
await session.kernel.execute(Deno.args[0], {
  storeHistory: true,
  allowStdin: false,
  onMessage({ type, content }) {
    if (type === "stream") Deno.stdout.writeSync(new TextEncoder().encode(String(content.text)));
  },
});
