/** Looks at a sandbox's board as another program would. */
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { parse } from "yaml";
import { ifExists } from "../../server/files/stat.ts";
import { productTest } from "../support/product.ts";
import { Service } from "../support/service.ts";

export const MAIN = ".noteboard/canvases/Main.canvas";
const PERSON = { "x-notebench-client": "page" };

export const sha256 = (content) => createHash("sha256").update(content).digest("hex");
export const idsOf = (text) => [...text.matchAll(/\bid=(\S+) version/g)].map((match) => match[1]);
export const entryOf = (text) => Number(/History entry (\d+)/.exec(text)[1]);
export const canvasOf = (box, path = MAIN) => JSON.parse(box.text(path));
export const nodeOf = (box, id, path = MAIN) => canvasOf(box, path).nodes.find((node) => node.id === id);
export const frontMatterOf = (text) => parse(/^---\n([^]*?\n)---\n/.exec(text)[1]);

export function noteText(id, title, body = "", more = "") {
  return `---\ntype: note\nid: "${id}"\ntitle: ${title}\n${more}---\n${body}`;
}

/** As an editor that saves atomically, so that a host which is watching never sees the file empty. */
export function replaceFile(box, path, content) {
  Deno.renameSync(box.path(box.write("saving", content)), box.path(path));
}

export function cardFor(id, x, y) {
  const text = `[[.noteboard/notes/${id}]]`;
  return { id, type: "text", text, x, y, width: 260, height: 180, color: "3", noteboard: { kind: "note" } };
}

/** The version of each file below a folder of the root, apart from the board's history unless that is asked for. */
export function filesIn(box, folder = ".noteboard", { history = false } = {}) {
  return Object.fromEntries([...Deno.readDirSync(box.path(folder))].flatMap(({ name, isDirectory }) => {
    const path = `${folder}/${name}`;
    // A host may be clearing up.
    if (!isDirectory) return ifExists(() => [[path, sha256(Deno.readFileSync(box.path(path)))]]) ?? [];
    return name === "history" && !history ? [] : Object.entries(filesIn(box, path, { history }));
  }));
}

/** Checks that none of these nodes, by default all, lies on any other node. */
export function assertClear({ nodes }, ids = nodes.map(({ id }) => id)) {
  for (const a of nodes.filter(({ id }) => ids.includes(id))) {
    assert.ok([a.x, a.y, a.width, a.height].every(Number.isInteger), JSON.stringify(a));
    const under = nodes.find((b) =>
      b !== a && a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height
    );
    assert.equal(under, undefined, `${JSON.stringify(a)} lies on another node`);
  }
}

/** A test with an agent, and a person who calls the API as a page does. */
export function boardTest(name, body, options = {}) {
  productTest(name, async (box) => {
    const service = await Service.start(box);
    const person = (name, input = {}) => service.api(name, input, PERSON);
    person.refused = async (code, name, input = {}) => {
      const { error } = await (await service.post(`api/${name}`, input, PERSON)).json();
      assert.equal(error?.code, code, error?.message);
      return error.message;
    };
    await body({ box, service, person, agent: await service.agent() });
  }, options);
}
