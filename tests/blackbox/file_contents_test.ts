import assert from "node:assert/strict";
import { writeParquet } from "../support/parquet.ts";
import { notebook } from "../support/notebooks.ts";
import { productTest } from "../support/product.ts";
import { Service } from "../support/service.ts";

const refusal = async (service, name, input) => (await (await service.post(`api/${name}`, input)).json()).error?.code;
const LATIN_1 = new Uint8Array([99, 97, 102, 0xe9, 10]);

productTest("save_text replaces only the version that was read, and only of a whole UTF-8 file", async (box) => {
  box.write("run.sh", "\ufeffone\r\n");
  Deno.chmodSync(box.path("run.sh"), 0o750);
  Deno.symlinkSync("run.sh", box.path("link.sh"));
  box.write("latin.txt", LATIN_1);
  box.write("big.log", "一二三".repeat(300_000));
  box.write("blob.bin", new Uint8Array([1, 0, 2]));
  box.write("n.ipynb", notebook([]));
  Deno.symlinkSync("n.ipynb", box.path("n.txt"));
  const service = await Service.start(box);
  const { text, version } = await service.api("read_text", { path: "link.sh" });
  assert.equal(text, "\ufeffone\r\n");
  const saves = await Promise.all(
    ["a", "b", "c"].map((text) => refusal(service, "save_text", { path: "link.sh", text, version })),
  );
  assert.deepEqual(saves.toSorted(), ["revision_conflict", "revision_conflict", undefined]);
  assert.equal(box.text("run.sh"), "abc"[saves.indexOf(undefined)]);
  await service.api("save_text", { path: "link.sh", text: box.text("run.sh"), version });
  assert.equal(Deno.statSync(box.path("run.sh")).mode & 0o777, 0o750);
  assert.ok(Deno.lstatSync(box.path("link.sh")).isSymlink);

  assert.deepEqual(await service.api("read_text", { path: "latin.txt" }), { text: "caf\ufffd\n", isNotUtf8: true });
  const start = "一二三".repeat(55_556).slice(0, 166_666);
  assert.deepEqual(await service.api("read_text", { path: "big.log" }), { text: start, bytesRead: 500_000 });
  const ofLatin = new Uint8Array(await crypto.subtle.digest("SHA-256", LATIN_1)).toHex();
  for (
    const [code, name, input] of [
      ["revision_conflict", "save_text", { path: "latin.txt", text: "x", version: ofLatin }],
      ["already_exists", "save_text", { path: "latin.txt", text: "x" }],
      ["too_large", "save_text", { path: "new.txt", text: "é".repeat(1_000_001) }],
      ["invalid_arguments", "save_text", { path: "n.txt", text: "x", version }],
      ["invalid_file", "read_text", { path: "blob.bin" }],
      ["invalid_arguments", "read_text", { path: "." }],
      ["outside_root", "read_text", { path: "../x.txt" }],
      ["already_exists", "move_file", { path: "latin.txt", to: "run.sh" }],
      ["invalid_arguments", "move_file", { path: "n.ipynb", to: "m.ipynb" }],
      ["outside_root", "move_file", { path: "latin.txt", to: "../x.txt" }],
    ]
  ) assert.equal(await refusal(service, name, input), code, `${name} of ${input.path}`);
  assert.deepEqual(Deno.readFileSync(box.path("latin.txt")), LATIN_1);
});

productTest("a read-only token gets other files only with --share-files, and never hidden ones", async (box) => {
  for (const name of ["a.csv", "dot.png", ".env", ".git/config"]) box.write(name, "a,b\n");
  Deno.symlinkSync(".env", box.path("link.txt"), { type: "file" });
  for (const shared of [[], ["a.csv"]]) {
    const service = await Service.start(box, ["--port", "0", "--read-only", ...shared.map(() => "--share-files")]);
    assert.deepEqual((await service.api("list_files", {})).paths, [...shared, "dot.png"]);
    const { entries } = await service.api("list_folder", { allFiles: true });
    assert.deepEqual(entries.map(({ name }) => name), [...shared, "dot.png"]);
    for (const path of ["a.csv", ".env", ".git/config", "link.txt"]) {
      const expected = shared.includes(path) ? undefined : "read_only";
      for (const name of ["stat_file", "read_text", "preview_table"]) {
        assert.equal(await refusal(service, name, { path }), expected, `${name} of ${path}`);
      }
      const download = await fetch(new URL(`api/file?path=${path}`, service.url), { headers: service.authorization });
      await download.body.cancel();
      assert.equal(download.ok, shared.includes(path), path);
    }
    assert.equal(await refusal(service, "save_text", { path: "b.txt", text: "" }), "read_only");
    assert.equal(await refusal(service, "move_file", { path: "a.csv", to: "b.csv" }), "read_only");
    assert.equal(await refusal(service, "list_deleted", {}), "read_only");
    await service.stop();
  }
});

productTest("a Parquet preview has every digit, whatever the compression", async (box) => {
  const codecs = ["snappy", "zstd", "gzip", "brotli", "lz4", "uncompressed"];
  await writeParquet(box.root, codecs);
  box.write("bad.parquet", "a,b\n1,2\n");
  const service = await Service.start(box);
  for (const codec of codecs) {
    const { rows, rowCount } = await service.api("preview_table", { path: `${codec}.parquet`, row: 200 });
    assert.deepEqual([rowCount, rows.length, rows[0][0], rows[49][0]], [250, 50, "200", "249"], codec);
  }
  const { columns, rows } = await service.api("preview_table", { path: "types.parquet" });
  assert.deepEqual(columns.map(({ name, type }, at) => [name, type, rows[0][at], rows[1][at]]), [
    ["id", "int64", "9007199254740993", null],
    ["price", "decimal(38, 2)", "-12345678901234567890.10", "0.05"],
    ["share", "float", "0.1", "NaN"],
    ["city", "string", "北京", ""],
    ["day", "date", "1969-12-31", null],
    ["at", "timestamp", "2024-02-29 12:00:00.000001", "1960-01-01 00:00:00.500"],
    ["clock", "time", "09:30:00", null],
    ["tags", "list", '["a", null]', "[]"],
    ["raw", "binary", "0x00ff", "text"],
  ]);
  assert.equal(await refusal(service, "preview_table", { path: "bad.parquet" }), "invalid_file");
});

productTest("the deleted list has what can come back in this root, and nothing else", async (box) => {
  for (const name of ["in/a.csv", "in/forgotten.csv", "out.csv"]) box.write(name, "1");
  box.write("in/n.ipynb", notebook([]));
  const service = await Service.start(box);
  for (const path of ["in/a.csv", "in/forgotten.csv", "out.csv"]) await service.api("delete_file", { path });
  await (await service.agent()).call("manage_notebook", { path: "in/n.ipynb", action: "delete" });
  await service.api("manage_notebook", { path: "in/forgotten.csv", action: "forget" });
  const inner = await Service.start(box, ["--port", "0", "--root", box.path("in")]);
  const listed = async () => (await inner.api("list_deleted", {})).deleted.map(({ path, who }) => `${path} by ${who}`);
  assert.deepEqual(await listed(), ["n.ipynb by http-agent", "a.csv by API client"]);
  await inner.api("notebook_history", { path: "n.ipynb", restore: true });
  await inner.api("restore_as", { path: "a.csv", entry: 1, to: "b.csv" });
  assert.deepEqual(await listed(), []);
  assert.equal(await refusal(inner, "restore_as", { path: "a.csv", entry: 1, to: "c.csv" }), "not_found");
  assert.equal(box.text("in/b.csv"), "1");
});
