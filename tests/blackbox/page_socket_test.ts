import assert from "node:assert/strict";
import { code, gate, notebook } from "../support/notebooks.ts";
import { handshake, PageSocket } from "../support/page_socket.ts";
import { productTest, until } from "../support/product.ts";
import { Service } from "../support/service.ts";

const path = "n.ipynb";
const PAGE = { "x-notebench-client": "page" };
const sourceIs = (source) => ({ cells }) => cells?.[0].source === source;

productTest("a page's socket opens only with a fresh ticket, from its own origin, and takes no orders", async (box) => {
  box.write(path, notebook([code("x = 1")]));
  const service = await Service.start(box, ["--port", "0", "--read-only"]);
  const [url, { origin }] = [`${service.url}api/socket`, new URL(service.url)];
  assert.equal(await service.status("api/ticket", {}, { authorization: "Bearer wrong" }), 401);
  assert.equal(await service.status("api/ticket", {}, { origin: "http://example.test" }), 403);
  assert.equal(await service.status("api/ticket", {}, { "content-type": "text/plain" }), 415);

  const { ticket } = await service.api("ticket", {});
  const strangers = [{ origin: "http://example.test" }, { origin: "http://127.0.0.1:1" }, { origin: "null" }];
  for (const headers of [...strangers, { host: "example.test" }]) {
    assert.equal(await handshake(url, ticket, headers), 403, JSON.stringify(headers));
  }
  // So another site's handshake arrives through a proxy that adds the token and drops Origin.
  assert.equal(await handshake(url, "guessed", service.authorization), 401);
  assert.equal(await service.status("api/login", { code: ticket }), 401);
  assert.equal(await handshake(url, ticket, { origin }), 101);
  assert.equal(await handshake(url, ticket, { origin }), 401);

  for (const message of ["{", "null", '{"type":"run_code"}', " ".repeat(2_000), new Uint8Array(3), '{"type":"read"}']) {
    const page = await PageSocket.open(service, `notebook=${path}&notebook=../outside.ipynb`);
    assert.equal((await page.until(({ type }) => type === "hello")).readOnly, true);
    await page.until(({ problem }) => problem?.code === "outside_root");
    await page.until(sourceIs("x = 1"));
    page.socket.send(message);
    assert.equal(await page.closed, 1008);
  }
  const numbered = { ...PAGE, "x-notebench-call": "1" };
  assert.equal(await service.status("api/run_code", { path, code: "1" }, numbered), 403);
});

productTest("a page that stops reading is sent no more, and then only the latest state", async (box) => {
  box.write(path, notebook([code("x = 0")]));
  const service = await Service.start(box);
  const [slow, quick] = [
    await PageSocket.open(service, `notebook=${path}`, "slow"),
    await PageSocket.open(service, `notebook=${path}`),
  ];
  for (const page of [slow, quick]) await page.until(sourceIs("x = 0"));
  slow.setReading(false);
  const before = slow.pieces.length;
  // One of the two has a surrogate pair across the end of a piece.
  const long = ["", "x"].map((shift) => `# ${shift}${"😀".repeat(200_000)}`);
  for (const source of [...Array.from({ length: 15 }, (_, n) => `x = ${n + 1}`), ...long]) {
    await service.api("edit_notebook", {
      path,
      operations: [{
        op: "update",
        cellId: "c0",
        source,
        expectedRevision: quick.events.findLast(({ cells }) => cells?.[0].rev).cells[0].rev,
      }],
    });
    await quick.until(sourceIs(source));
  }
  assert.equal(slow.pieces.length - before, 8);
  slow.setReading(true);
  await slow.until(sourceIs(long[1]));
  assert.equal(slow.events.some(sourceIs("x = 15")), false);

  await service.stop();
  await Promise.all([slow.closed, quick.closed]);
});

productTest("a page's long call is accepted, and its reply announced, also on a later socket", async (box) => {
  box.write(path, notebook([]));
  const service = await Service.start(box);
  const start = (call, source) =>
    service.status("api/run_code", { path, code: source }, { ...PAGE, "x-notebench-call": call });
  const replyTo = (call, page = PAGE) =>
    fetch(`${service.url}api/reply?call=${call}`, { headers: { ...service.authorization, ...page } });
  const first = await PageSocket.open(service);
  assert.equal(await start("1", `${gate()}6 * 7`), 202);
  assert.equal(await start("1", "0"), 400);
  assert.equal((await replyTo("1", { "x-notebench-client": "another" })).status, 410);

  first.socket.terminate();
  const second = await PageSocket.open(service);
  assert.equal((await replyTo("1")).status, 202);
  box.write("go", "");
  await second.until(({ type, call }) => type === "reply" && call === "1");
  assert.match(await (await replyTo("1")).text(), /"42"/);
  assert.equal((await replyTo("1")).status, 410);

  assert.equal(await start("2", `open("began", "w").close()\n${gate("never")}`), 202);
  await until(() => [...Deno.readDirSync(box.root)].some(({ name }) => name === "began"));
  await service.api("cancel", { call: "2" }, PAGE);
  assert.equal((await replyTo("2")).status, 410);
});
