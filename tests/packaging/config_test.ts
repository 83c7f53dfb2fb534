import assert from "node:assert/strict";
import { isAbsolute } from "node:path";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { notebook, python } from "../support/notebooks.ts";
import { PYTHON } from "../support/paths.ts";
import { productTest } from "../support/product.ts";
import { connect, connectOverHttp, printedUrl } from "./installed.ts";

const AWKWARD = `a "b" c\\n 'd' #e: $f é😀\x7f`;

async function readWith(parser, text) {
  const script = `import json, sys, yaml\nfrom pip._vendor import tomli\nprint(json.dumps(${parser}(sys.argv[1])))`;
  return JSON.parse(await python(script, text));
}

/** Finds the entry where each client looks for it. */
const READERS = {
  "claude-code": (text) => JSON.parse(text).mcpServers.notebench,
  "claude-desktop": (text) => JSON.parse(text).mcpServers.notebench,
  cursor: (text) => JSON.parse(text).mcpServers.notebench,
  vscode: (text) => JSON.parse(text).servers.notebench,
  codex: async (text) => (await readWith("tomli.loads", text)).mcp_servers.notebench,
  dsh: async (text) => (await readWith("yaml.safe_load", text))[0].insert[0].config,
};

async function entryFor(box, client, ...args) {
  const { code, stdout, stderr } = await box.cli("config", client, ...args);
  assert.equal(code, 0, stderr);
  assert.match(stderr, /^Add this to /);
  return READERS[client](stdout);
}

function launch({ command, args, env }) {
  assert.ok(isAbsolute(command));
  return connect(new StdioClientTransport({ command, args, env: { ...env, PATH: "" }, cwd: "/" }));
}

productTest("each client's entry launches notebench on an awkward root, with no PATH", async (box) => {
  box.write(`${AWKWARD}/n.ipynb`, notebook([]));
  for (const client of Object.keys(READERS)) {
    const agent = await launch(await entryFor(box, client, "--root", AWKWARD));
    await agent.run("n.ipynb", "import sys; print(sys.executable)");
    assert.equal(box.shown(`${AWKWARD}/n.ipynb`, -1), `${PYTHON}\n`, client);
    await agent.close();
  }
  assert.equal(box.cells(`${AWKWARD}/n.ipynb`).length, Object.keys(READERS).length);
});

productTest("config passes on the options that were given, and no others", async (box) => {
  assert.deepEqual((await entryFor(box, "vscode")).args.slice(-5), ["mcp", "--root", box.root, "--python", PYTHON]);
  const entry = await entryFor(box, "vscode", "--read-only", "--tools", "notebook", "--python", "env/python");
  assert.deepEqual(entry.args.slice(-5), ["--python", box.path("env/python"), "--tools", "notebook", "--read-only"]);
  const agent = await launch(entry);
  await agent.refused("read_only", "run_code", { path: "n.ipynb", code: "1" });
  await agent.close();
});

productTest("each client's HTTP entry opens a server on the same root, and no other", async (box) => {
  const path = box.write("n.ipynb", notebook([]));
  box.write("other/n.ipynb", notebook([]));
  await using server = box.spawn(["serve", "--port", "0"]);
  const address = (await printedUrl(server)).href;
  for (const client of Object.keys(READERS)) {
    const entry = await entryFor(box, client, "--url", address);
    const agent = await (client === "claude-desktop"
      ? connectOverHttp(entry.args[2], { Authorization: entry.env.NOTEBENCH_AUTHORIZATION })
      : connectOverHttp(entry.url, client === "codex" ? entry.http_headers : entry.headers));
    await agent.call("open_notebook", { path });
    await agent.close();
  }
  const other = await entryFor(box, "cursor", "--url", address, "--root", "other");
  await assert.rejects(connectOverHttp(other.url, other.headers), { code: 401 });
});

productTest("config keeps a proxy's prefix, and names what it cannot use", async (box) => {
  for (const address of ["https://example.org/nb", "https://example.org/nb/?x=1#y", "https://example.org/nb/mcp/"]) {
    assert.equal((await entryFor(box, "cursor", "--url", address)).url, "https://example.org/nb/mcp");
  }
  for (const [args, message] of [[["emacs"], /claude-code, .*dsh/], [["cursor", "--url", "localhost:1"], /--url/]]) {
    const { code, stdout, stderr } = await box.cli("config", ...args);
    assert.deepEqual([code, stdout], [2, ""]);
    assert.match(stderr, message);
  }
  box.write("${x}/n.ipynb", notebook([]));
  assert.match((await box.cli("config", "vscode", "--root", "${x}")).stderr, /for a variable/);
});
