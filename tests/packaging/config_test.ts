import assert from "node:assert/strict";
import { dirname, isAbsolute } from "node:path";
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
  gemini: (text) => JSON.parse(text).mcpServers.notebench,
  opencode(text) {
    const { command: [command, ...args] = [], environment, ...rest } = JSON.parse(text).mcp.notebench;
    return { command, args, env: environment, ...rest };
  },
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

productTest("an entry gives the Python of the shell that asked for it, and holds no secret", async (box) => {
  const [prefix, secret] = [dirname(dirname(PYTHON)), "http://me:hunter2@127.0.0.1:9"];
  const bare = { ...box.env, NOTEBENCH_PYTHON: "", VIRTUAL_ENV: "", CONDA_PREFIX: "", CONDA_DEFAULT_ENV: "" };
  const secrets = { https_proxy: secret, PIP_INDEX_URL: secret, UV_INDEX_WORK_PASSWORD: "hunter2", API_KEY: "hunter2" };
  const shells = [
    [{ VIRTUAL_ENV: prefix }, "VIRTUAL_ENV"],
    [{ CONDA_PREFIX: prefix, CONDA_DEFAULT_ENV: "work" }, "CONDA_PREFIX"],
    [{ CONDA_PREFIX: prefix, CONDA_DEFAULT_ENV: "base" }, "NOTEBENCH_DEFAULT_PYTHON"],
    [{ PATH: dirname(PYTHON) }, "NOTEBENCH_DEFAULT_PYTHON"],
  ];
  for (const [index, [shell, variable]] of shells.entries()) {
    const printed = await box.spawn(["config", "codex"], { env: { ...bare, ...secrets, ...shell } }).output();
    const text = new TextDecoder().decode(printed.stdout);
    assert.doesNotMatch(text, /hunter2|API_KEY/);
    const entry = await READERS.codex(text);
    assert.ok(entry.env[variable].startsWith(prefix), text);
    for (const name of ["https_proxy", "PIP_INDEX_URL", "UV_INDEX_WORK_PASSWORD"]) {
      assert.ok(entry.env_vars.includes(name), name);
    }
    const agent = await launch(entry);
    const path = box.write(`${index}.ipynb`, notebook([]));
    await agent.run(path, "import sys; print(sys.prefix)");
    assert.equal(box.shown(path, 0), `${prefix}\n`, text);
    await agent.close();
  }
});

productTest("an entry's environment may have a space in its path, and comes before the client's own", async (box) => {
  const prefix = box.path("my env é");
  Deno.symlinkSync(dirname(dirname(PYTHON)), prefix);
  await python("import sys, venv; venv.create(sys.argv[1], symlinks=True)", box.path("other"));
  Object.assign(box.env, {
    NOTEBENCH_PYTHON: "",
    VIRTUAL_ENV: "",
    CONDA_PREFIX: prefix,
    CONDA_DEFAULT_ENV: "my env é",
  });
  const entry = await entryFor(box, "claude-code");
  const agent = await launch({ ...entry, env: { VIRTUAL_ENV: box.path("other"), ...entry.env } });
  const path = box.write("n.ipynb", notebook([]));
  const reply = await agent.run(path, "import sys; print(sys.prefix)");
  assert.equal(box.shown(path, 0), `${prefix}\n`, reply);
  await agent.close();
});

productTest("an entry names the variable that holds a gateway's token, or warns that it has the token", async (box) => {
  Object.assign(box.env, { JUPYTER_GATEWAY_AUTH_TOKEN: "hunter2" });
  const entry = await entryFor(box, "codex", "--gateway", "http://127.0.0.1:9");
  assert.ok(entry.env_vars.includes("JUPYTER_GATEWAY_AUTH_TOKEN"));
  await Promise.all(
    Object.keys(READERS).map(async (client) => {
      const { stdout, stderr } = await box.cli("config", client, "--gateway", "http://127.0.0.1:9");
      const holdsToken = client === "claude-desktop" || client === "dsh";
      assert.match(stdout, /JUPYTER_GATEWAY_AUTH_TOKEN/, client);
      assert.deepEqual(
        [stdout.includes("hunter2"), stderr.includes("version control")],
        [holdsToken, holdsToken],
        client,
      );
      assert.doesNotMatch(stderr, /hunter2|for a variable/, client);
    }),
  );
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
