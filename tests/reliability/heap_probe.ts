/** Preloaded into a host, which on SIGWINCH then prints the bytes that its data takes after a full collection. */
import { getHeapSpaceStatistics } from "node:v8";

/** Compiled code grows for as long as V8 finds more to optimise, and is no leak. */
const DATA_SPACES = /^(old|new|large_object|new_large_object)_space$/;

Deno.addSignalListener("SIGWINCH", async () => {
  // What only a weak reference or a finaliser holds goes in a later turn.
  await gc({ execution: "async" });
  gc();
  const spaces = getHeapSpaceStatistics().filter(({ space_name }) => DATA_SPACES.test(space_name));
  console.error(spaces.reduce((sum, { space_used_size }) => sum + space_used_size, Deno.memoryUsage().external));
});
