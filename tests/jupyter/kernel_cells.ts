/** Drives any `Kernel` directly, for what no tool reaches. */
import assert from "node:assert/strict";
import { Cell } from "../kernel/session.ts";

export function startCell(kernel, code, { storeHistory = true } = {}) {
  return new Cell().start(kernel, code, { storeHistory, allowStdin: true });
}

/** For a kernel that is ipykernel. */
export async function checkRequestsAndComms(kernel) {
  const cell = startCell(
    kernel,
    `import comm
echo = comm.create_comm(target_name="echo")
echo.on_msg(lambda message: echo.send({"é": 1}, buffers=[bytes(one)[::-1] for one in message["buffers"]]))
display({"application/json": {"float": 1.0, "big": 2**63 - 1}}, raw=True)`,
  );
  await cell.reply;
  assert.equal(JSON.stringify(cell.outputs[0].data["application/json"]), '{"float":1.0,"big":9223372036854775807}');
  const { comm_id } = (await cell.until(({ type }) => type === "comm_open")).content;
  const buffers = [Uint8Array.of(0, 10, 255), Uint8Array.of(), Uint8Array.of(7)];
  const echoed = await new Promise((resolve) => {
    kernel.onPublished((message) => message.type === "comm_msg" && resolve(message));
    kernel.send({ type: "comm_msg", content: { comm_id, data: {} }, buffers, cause: crypto.randomUUID() });
  });
  assert.deepEqual([echoed.content.data, echoed.buffers], [{ é: 1 }, buffers.map((buffer) => buffer.toReversed())]);
  const unknown = kernel.request("unknown_request", {});
  const { matches } = await kernel.request("complete_request", { code: "ech", cursor_pos: 3 });
  assert.ok(matches.includes("echo"), String(matches));
  assert.equal((await unknown).status, "error");
  const help = startCell(kernel, "len?");
  await help.reply;
  assert.match(help.shown.join(), /^display_data: .*Return the number of items/s);
}
