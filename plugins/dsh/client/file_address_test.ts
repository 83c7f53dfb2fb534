import assert from "node:assert/strict";
import { fileNameOf, locate } from "./file_address.ts";

const ROOTS = ["/data", "/data/north", "C:\\Work"].map((path) => ({ key: path, path, title: "" }));
const at = (tail: string) => locate(`dsh-resource://file/${tail}`, ROOTS, (id) => ({ s: "/data/north" })[id]);

Deno.test("locate prefers the conversation's own root", () => {
  assert.deepEqual(at("session/s/a%20%231+.ipynb"), { rootKey: "/data/north", path: "a #1+.ipynb" });
  assert.deepEqual(at("session/s//data/b.ipynb"), { rootKey: "/data", path: "b.ipynb" });
});

Deno.test("locate takes absolute addresses", () => {
  assert.deepEqual(at("absolute/data/b.ipynb"), { rootKey: "/data", path: "b.ipynb" });
  assert.deepEqual(at("absolute/C:/Work/x/b.ipynb"), { rootKey: "C:\\Work", path: "x/b.ipynb" });
});

Deno.test("locate finds nothing outside the roots", () => {
  for (const tail of ["absolute/database/a.ipynb", "session/unknown/data/a.ipynb", "other"]) {
    assert.equal(at(tail), undefined);
  }
});

Deno.test("fileNameOf survives a stray percent sign", () => {
  assert.equal(fileNameOf("dsh-resource://file/session/s/x/100%.ipynb"), "100%.ipynb");
});
