/** Finding and connecting servers, their files, and local notebooks that they have open. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { succeed } from "../packaging/installed.ts";
import { PROJECT } from "../support/paths.ts";
import { productTest, until } from "../support/product.ts";
import { Service } from "../support/service.ts";
import { quietPorts } from "./quiet_ports.ts";
import { Jupyter, sharedJupyter } from "./rig.ts";

const shared = sharedJupyter({ baseUrl: "/user/me/" });

/** As Colab might write it, with numbers that JavaScript and Python would each respell. */
const ODD =
  `\ufeff{\r\n  "nbformat": 4, "nbformat_minor": 2,\r\n  "metadata": {"z": 1.0, "big": 12345678901234567890, "n": NaN},\r\n  "cells": [\r\n    {"cell_type": "code", "metadata": {"10": 1e-07, "2": "\\u00e9"}, "source": "a = 1", "outputs": [], "execution_count": null},\r\n    {"cell_type": "markdown", "metadata": {}, "source": ["old"]}\r\n  ]\r\n}`;

const WHICH_KERNEL = "'ipykernel' if 'zmq' in __import__('sys').modules else 'sidecar'";

/** Another program on loopback, which notes what it is sent. */
function impostor(box, answer) {
  const seen = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    seen.push(`${request.url} ${request.headers.get("authorization")}`);
    return answer(request);
  });
  box.cleanUps.push(() => server.shutdown());
  return { url: `http://127.0.0.1:${server.addr.port}/`, seen };
}

productTest("a pasted URL connects, and each way to get it wrong reads differently", async (box) => {
  const { url, token, root } = await shared();
  const agent = await box.agent({ env: { JUPYTER_RUNTIME_DIR: box.path("none") } });
  const { origin } = new URL(url);
  const elsewhere = impostor(box, () => Response.json({ type: "directory" }));
  const redirecting = impostor(box, () => Response.redirect(`${elsewhere.url}api/contents`, 307));
  const noSockets = impostor(
    box,
    ({ url }) => Response.json({ type: "directory" }, { status: /events/.test(url) ? 400 : 200 }),
  );
  const refusals = [
    ["server_refused", /refused the token/, `${url}lab?token=wrong-${token}`],
    ["server_refused", /needs a token/, `${url}lab`],
    ["not_found", /no Jupyter Server at the path \/user\/you\//, `${origin}/user/you/lab?token=${token}`],
    ["server_unreachable", /Cannot reach/, `http://127.0.0.1:${quietPorts(1)[0]}/lab?token=${token}`],
    ["server_error", /redirect/, `${redirecting.url}lab?token=${token}`],
    ["server_error", /not WebSockets/, `${noSockets.url}lab?token=${token}`],
    ["invalid_arguments", /address/, `ftp://127.0.0.1/?token=${token}`],
  ];
  for (const [code, words, url] of refusals) {
    const reply = await agent.refused(code, "connect_server", { url });
    assert.match(reply, words);
    assert.ok(!reply.includes(token), reply);
  }
  assert.deepEqual(elsewhere.seen, []);
  assert.match(await agent.call("list_servers"), /^No Jupyter Server/);
  await agent.refused("not_found", "list_notebooks", { server: "me" });

  const path = "a b/é#1.ipynb";
  for (
    const page of [
      "",
      "tree",
      "lab/workspaces/auto-x",
      "notebooks/a%20b/%C3%A9%231.ipynb",
      "lab/tree/a%20b/%C3%A9%231.ipynb",
    ]
  ) {
    const connected = await agent.json("connect_server", { url: `${url}${page}?token=${token}`, name: "me" });
    assert.deepEqual(connected, { name: "me", url, path: `me://${page.includes("ipynb") ? path : ""}`, warnings: [] });
  }
  assert.match(await agent.call("open_notebook", { server: "me", path, create: true }), /^Created me:\/\/a b\/é#1/);
  await (await box.agent()).edit(`me://${path}`, { op: "insert", source: "on one root" });
  assert.match(Deno.readTextFileSync(join(root, path)), /on one root/);
  await (await box.agent({ root: box.home })).refused("not_found", "read_notebook", { path: `me://${path}` });
  await agent.refused("outside_root", "read_notebook", { path: "me://../you/api/contents/n.ipynb" });

  // A read-only client reaches only what it connects with a token of its own, and nobody else reaches that.
  const [reader, viewer] = await Promise.all([
    box.agent({ args: ["--read-only"] }),
    Service.start(box, ["--port", "0", "--read-only"]),
  ]);
  await reader.refused("not_found", "read_notebook", { path: `me://${path}` });
  assert.doesNotMatch(await reader.call("kernel_status"), /é#1/);
  await reader.refused("server_refused", "connect_server", { url, token: "wrong" });
  await reader.call("connect_server", { url, token, name: "mine" });
  assert.match(await reader.call("read_notebook", { path: `mine://${path}` }), /on one root/);
  await agent.refused("not_found", "read_notebook", { path: `mine://${path}` });
  assert.equal(await viewer.status("api/list_folder", { path: "me://" }), 404);
  assert.match(await (await viewer.post("api/connect_server", { url, token })).text(), /read_only/);

  assert.match(await agent.call("kernel_status", { server: "me" }), /^me:\/\/a b.*no kernel$[^]*^python3: /m);
  await agent.call("run_code", { server: "me", path, code: "1" });
  assert.match((await box.cli("status")).stdout, /^ {2}me:\/\/a b\/é#1\.ipynb: kernel/m);
  await agent.call("restart_kernel", { server: "me", path, stop: true });

  await agent.call("disconnect_server", { server: "me" });
  await agent.refused("not_found", "read_notebook", { server: "me", path });
  await agent.call("connect_server", { url, token, name: "again" });
  assert.match(await agent.call("notebook_history", { server: "again", path }), /edit/);
});

productTest("running servers are found, and their tokens go to them alone", async (box) => {
  const { url, token, root, runtime, child } = await shared();
  const squatter = impostor(box, () => Response.json({ type: "directory" }));
  const ended = new Deno.Command("true").spawn();
  await ended.status;
  const own = JSON.parse(Deno.readTextFileSync(join(runtime, `jpserver-${child.pid}.json`)));
  const folder = "../data/jupyter/runtime";
  box.write(`${folder}/jpserver-1.json`, own);
  box.write(`${folder}/jpserver-2.json`, { ...own, url: squatter.url, root_dir: box.root, pid: ended.pid });
  box.write(`${folder}/jpserver-3.json`, { ...own, url: squatter.url, root_dir: box.root, pid: Deno.pid });
  box.write(`${folder}/jpserver-4.json`, "{ half");
  const proxy = impostor(box, () => new Response("", { status: 502 }));
  Object.assign(box.env, { XDG_DATA_HOME: box.path("../data"), JUPYTER_RUNTIME_DIR: "", JUPYTER_DATA_DIR: "" });
  Object.assign(box.env, { HTTP_PROXY: proxy.url, http_proxy: proxy.url, NO_PROXY: "", no_proxy: "" });
  const agent = await box.agent();

  assert.deepEqual((await agent.json("list_servers")).servers, [{ url, discovered: true, root }]);
  await agent.call("open_notebook", { path: "local.ipynb", create: true });
  await agent.try("connect_server", { url: squatter.url });
  const reader = await box.agent({ args: ["--read-only"] });
  assert.deepEqual((await reader.json("list_servers")).servers, []);
  await reader.refused("read_only", "connect_server", { url });
  await agent.refused("server_refused", "connect_server", { url, token: "wrong" });
  const said = [
    await agent.call("connect_server", { url: url.replace("127.0.0.1", "localhost") }),
    await agent.call("list_servers"),
    (await box.cli("doctor")).stdout,
  ];
  for (const text of said) assert.ok(text.includes(url) && !text.includes(token), text);
  // A server's token is not sent to whoever has its port after it.
  const process = new Deno.Command("cat", { stdin: "piped" }).spawn();
  const heir = impostor(
    box,
    ({ url }) => Response.json({ version: own.version, type: "directory" }, { status: /events/.test(url) ? 404 : 200 }),
  );
  box.write(`${folder}/jpserver-5.json`, { ...own, url: heir.url, pid: process.pid });
  await agent.call("connect_server", { url: heir.url, name: "ended" });
  await process.stdin.close().then(() => process.status);
  assert.ok(heir.seen.splice(0).join().includes(token));
  assert.match(await agent.refused("server_unreachable", "read_notebook", { path: "ended://n.ipynb" }), /has ended/);
  assert.deepEqual(heir.seen, []);
  assert.ok(squatter.seen.length > 0 && !squatter.seen.join().includes(token));
  assert.deepEqual(proxy.seen, []);
});

productTest(
  "a server with HTTPS and a password, or with nothing, can be written to and run on until it ends",
  async (box) => {
    const hashed = "sha1:salt:" +
      new Uint8Array(await crypto.subtle.digest("SHA-1", new TextEncoder().encode("pa&ss ésalt"))).toHex();
    const certificate = { cert: box.path("cert.pem"), key: box.path("key.pem") };
    const args = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=ours -keyout key.pem " +
      "-out cert.pem -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    assert.ok((await new Deno.Command("openssl", { args: args.split(" "), cwd: box.root }).output()).success);
    box.env.SSL_CERT_FILE = certificate.cert;
    const [open, locked] = await Promise.all([
      Jupyter.start({ token: "", root: box.root }),
      Jupyter.start({ token: "", certificate, args: [`--PasswordIdentityProvider.hashed_password=${hashed}`] }),
    ]);
    box.cleanUps.push(() => open.stop(), () => locked.stop());
    const service = await Service.start(box);
    const agent = await box.agent({ env: { JUPYTER_RUNTIME_DIR: open.runtime } });
    await agent.call("connect_server", { url: `${open.url}tree`, name: "open" });
    await agent.refused("server_refused", "connect_server", { url: locked.url });
    const misnamed = { url: locked.url.replace("127.0.0.1", "localhost") };
    assert.match(await agent.refused("server_unreachable", "connect_server", misnamed), /certificate.*SSL_CERT_FILE/);
    // Deno settles whom it trusts at its first request, which may be its own, before any of the product's code runs.
    const afterAnotherRequest = `await fetch("${open.url}api");
      const { JupyterConnection } = await import("./server/kernels/remote/server/connection.ts");
      await new JupyterConnection("${locked.url}").json("GET", "api");`;
    await succeed([Deno.execPath(), "eval", afterAnotherRequest], { cwd: PROJECT, env: box.env });
    const reader = await box.agent({ args: ["--read-only"] });
    await reader.refused("read_only", "connect_server", { url: open.url, token: "any will do" });
    await agent.refused("not_found", "log_in_server", { url: locked.url, password: "pa&ss é" });
    const wrong = await (await service.post("api/log_in_server", { url: locked.url, password: "no" })).text();
    assert.match(wrong, /server_refused.*refused the password/);
    await service.api("log_in_server", { url: `${locked.url}login?next=%2Flab`, password: "pa&ss é", name: "locked" });
    await Promise.all(["open", "locked"].map(async (server) => {
      await agent.call("open_notebook", { server, path: "n.ipynb", create: true });
      assert.match(await agent.run(`${server}://n.ipynb`, "6 * 7"), /42/);
    }));
    assert.match(await agent.call("disconnect_server", { server: "locked" }), /shut down: 1/);

    await open.openSession(box.write("local.ipynb", ODD));
    assert.match(await agent.run("local.ipynb", "1"), /shared with JupyterLab/);
    await open.kill();
    assert.match(await agent.run("local.ipynb", "6 * 7"), /New kernel.*ended with its Jupyter Server[^]*42/);
    await agent.refused("server_unreachable", "edit_notebook", {
      path: "open://n.ipynb",
      operations: [{ op: "insert", source: "" }],
    });
  },
);

productTest("a save on a server changes only the bytes that were edited", async (box) => {
  const { url, token, root } = await shared();
  const agent = await box.agent();
  await agent.call("connect_server", { url, token, name: "me" });
  for (const padding of ["", "x".repeat(200_000)]) {
    const [file, path] = [join(root, `odd${padding.length}.ipynb`), `me://odd${padding.length}.ipynb`];
    const before = ODD.replace('"z"', `"z${padding}"`);
    Deno.writeTextFileSync(file, before);
    const { cells } = await agent.json("read_notebook", { path });
    const { mtime } = Deno.statSync(file);
    Deno.writeTextFileSync(file, before.replace("a = 1", "a = 2"));
    Deno.utimeSync(file, mtime, mtime);
    await agent.edit(path, { op: "update", cellId: cells[1].id, source: "new" });
    const expected = before.replace("a = 1", "a = 2").replace('["old"]', '[\r\n  "new"\r\n]');
    const squeeze = (text) => text.replace(/\[\s*"new"\s*\]/, "NEW");
    assert.equal(
      squeeze(new TextDecoder("utf-8", { ignoreBOM: true }).decode(Deno.readFileSync(file))),
      squeeze(expected),
    );
  }
  Deno.writeTextFileSync(join(root, "broken.ipynb"), '{"cells": [');
  assert.match(await agent.refused("invalid_notebook", "open_notebook", { path: "me://broken.ipynb" }), /cut short/);
  await agent.call("manage_notebook", { path: "me://broken.ipynb", action: "copy", to: "here.ipynb" });
  assert.equal(box.text("here.ipynb"), '{"cells": [');
  await agent.refused("invalid_arguments", "manage_notebook", {
    path: "here.ipynb",
    action: "rename",
    to: "me://x.ipynb",
  });
});

productTest(
  "the panel's API has a server's folders and files, and inside an application only nearby servers",
  async (box) => {
    const { url, token, root } = await shared();
    const service = await Service.start(box, ["--port", "0", "--embedded"], { stdin: "piped" });
    // This machine, by an address that is not loopback's own.
    const { port } = new URL(url);
    const far = `http://[::ffff:127.0.0.1]:${port}/user/me/`;
    assert.match(await (await service.post("api/connect_server", { url: far, token })).text(), /permission_denied/);
    assert.equal((await service.api("list_servers", {})).onlyNearby, true);
    assert.doesNotMatch(
      (await (await service.agent()).try("connect_server", { url: far, token })).text,
      /permission_denied/,
    );
    await service.api("connect_server", { url, token, name: "me" });

    await service.api("make_folder", { path: "me://panel/in" });
    const looking = await Service.start(box, ["--port", "0", "--embedded", "--read-only"], { stdin: "piped" });
    assert.equal((await looking.api("list_folder", { path: "me://panel" })).entries.length, 1);
    const bytes = Uint8Array.of(0x89, 0x50, 0xff, 0);
    await service.api("upload_file", { path: "me://panel/in/a.png", base64: bytes.toBase64() });
    assert.equal(await service.status("api/upload_file", { path: "me://panel/in/a.png", base64: "" }), 409);
    await service.api("open_notebook", { path: "me://panel/in/n.ipynb", create: true });
    assert.equal(await service.status("api/manage_folder", { path: "me://panel/in", action: "delete" }), 400);
    await service.api("manage_folder", { path: "me://panel/in", action: "rename", to: "me://panel/out" });
    const { entries } = await service.api("list_folder", { path: "me://panel/out" });
    assert.deepEqual(entries.map(({ path, kind }) => [path, kind]), [["me://panel/out/n.ipynb", "notebook"]]);
    await service.api("delete_file", { path: "me://panel/out/a.png" });
    assert.throws(() => Deno.statSync(join(root, "panel/out/a.png")), Deno.errors.NotFound);
    await service.api("notebook_history", { path: "me://panel/out/a.png", restore: true });
    const download = await fetch(`${service.url}api/file?path=me://panel/out/a.png`, {
      headers: service.authorization,
    });
    assert.deepEqual(await download.bytes(), bytes);

    const events = await service.events("notebook=me://panel/out/n.ipynb&folder=me://panel");
    await events(({ type }) => type === "notebook");
    Deno.writeTextFileSync(join(root, "panel/out/n.ipynb"), ODD);
    await events((event) => JSON.stringify(event).includes("a = 1"));
    await service.api("make_folder", { path: "me://panel/empty" });
    await events(({ type }) => type === "folder");
    await service.api("manage_folder", { path: "me://panel/empty", action: "delete" });
  },
);

productTest("a local notebook uses the kernel of the server that has it open, and no work is dropped", async (box) => {
  const jupyter = await shared();
  const root = join(jupyter.root, "local");
  Deno.mkdirSync(root);
  const agent = await box.agent({ root, env: { JUPYTER_RUNTIME_DIR: jupyter.runtime } });
  const where = (path) => agent.call("run_code", { path, code: WHICH_KERNEL });
  const sessions = async () => (await jupyter.api("GET", "sessions")).filter(({ path }) => path.startsWith("local/"));

  await agent.call("open_notebook", { path: "used.ipynb", create: true });
  await agent.run("used.ipynb", "mine = 7");
  await agent.call("open_notebook", { path: "idle.ipynb", create: true });
  assert.deepEqual(await sessions(), []);
  const [, idle] = await Promise.all(["used", "idle"].map((name) => jupyter.openSession(`local/${name}.ipynb`)));

  assert.match(await where("idle.ipynb"), /shared with JupyterLab[^]*ipykernel|ipykernel[^]*shared with JupyterLab/);
  assert.match(await agent.edit("idle.ipynb", { op: "insert", source: "1" }), /Reload Notebook from Disk/);
  assert.doesNotMatch(await agent.edit("idle.ipynb", { op: "insert", source: "2" }), /Reload/);
  const kept = await agent.call("run_code", { path: "used.ipynb", code: "mine * 6" });
  assert.match(kept, /42/);
  assert.match(kept, /JupyterLab now has used\.ipynb open/);
  assert.doesNotMatch(await where("used.ipynb"), /ipykernel|JupyterLab/);
  await agent.call("restart_kernel", { path: "used.ipynb", stop: true });
  assert.match(await where("used.ipynb"), /ipykernel/);

  await jupyter.api("DELETE", `sessions/${idle.id}`);
  await until(async () =>
    /sidecar/.test((await agent.try("run_code", { path: "idle.ipynb", code: WHICH_KERNEL })).text)
  );
  await box.cli("stop");
  assert.deepEqual((await sessions()).map(({ path }) => path), ["local/used.ipynb"]);
});

Deno.test("server/backends/jupyter/ is reached only by imports that wait until it is needed", async () => {
  const args = ["info", "--json", "main.ts"];
  const { stdout } = await new Deno.Command(Deno.execPath(), { args, cwd: PROJECT }).output();
  const isJupyter = (module) => module?.specifier?.includes("/server/backends/jupyter/");
  const ways = JSON.parse(new TextDecoder().decode(stdout)).modules.filter((module) => !isJupyter(module))
    .flatMap(({ dependencies = [] }) => dependencies.filter(({ code }) => isJupyter(code)));
  assert.ok(ways.length > 0);
  assert.deepEqual(ways.filter(({ isDynamic }) => !isDynamic), []);
});
