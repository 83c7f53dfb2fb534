import assert from "node:assert/strict";
import { join } from "node:path";
import { becomes } from "../browser/waiting.ts";
import { code, notebook } from "../support/notebooks.ts";
import { until } from "../support/product.ts";
import { untilClosed, untilOpen } from "./rig.ts";
import { windowTest } from "./shared_window.ts";

const insert = (source) => ({ operations: [{ op: "insert", source }] });

windowTest("nothing starts in an untrusted workspace", ({ whileUntrusted }) => {
  assert.deepEqual(whileUntrusted, { isTrusted: false, isLoaded: false, hasHost: false });
});

windowTest("without a path a call means the active notebook, unless that has changed since", async (context) => {
  const { box, window, agent, write } = context;
  await becomes(async () => (await agent.try("read_notebook")).text, /^invalid_arguments: path/);
  const [first, second] = [write("first.ipynb", "one", "two"), write("second.ipynb", "other")];
  await window.open(first);
  await window.enter("two");
  await becomes(() => agent.call("kernel_status"), /selected cell \[1\] id=c1 in first.ipynb/);
  assert.match(await agent.call("read_notebook"), /two/);

  await window.open(second);
  await becomes(() => agent.call("kernel_status"), /first.ipynb \(open in VS Code, saved\)[^]* in second.ipynb/);
  assert.match(await agent.refused("revision_conflict", "edit_notebook", insert("no")), /now second.ipynb/);
  await agent.call("read_notebook");
  await window.inside(
    async ({ vscode }, path) => void await vscode.window.showTextDocument(vscode.Uri.file(path)),
    box.path(box.write("notes.txt", "")),
  );
  await agent.call("edit_notebook", insert("yes"));
  assert.deepEqual([box.sources(first), box.sources(second)], [["one", "two"], ["other", "yes"]]);
  assert.match(await (await box.agent()).call("read_notebook"), /yes/);
});

windowTest("the endpoint reaches every folder and every open notebook, and nothing else", async (context) => {
  const { box, window, agent } = context;
  const inSecond = "second://made.ipynb";
  await agent.call("open_notebook", { path: inSecond, create: true });
  assert.match(await agent.run(inSecond, "import os; os.getcwd()"), /second'/);
  assert.match(await agent.call("list_notebooks", { path: "second://" }), /second:\/\/made.ipynb/);
  assert.match(await agent.call("read_notebook", { path: join(box.folder, "second", "made.ipynb") }), /getcwd/);
  await agent.call("manage_notebook", { path: inSecond, action: "rename", to: "second://renamed.ipynb" });
  assert.equal(box.cells("../second/renamed.ipynb").length, 1);

  const loose = box.path(box.write("../loose.ipynb", notebook([code("loose")])));
  await agent.refused("outside_root", "read_notebook", { path: loose });
  await agent.refused("outside_root", "read_notebook", { path: "second://../loose.ipynb" });
  await window.open(loose);
  await untilOpen(agent, loose);
  await agent.call("edit_notebook", { path: loose, ...insert("reached") });
  assert.deepEqual(box.sources("../loose.ipynb"), ["loose", "reached"]);
  const rooted = await box.agent();
  await rooted.refused("outside_root", "read_notebook", { path: loose });
  await rooted.refused("invalid_arguments", "read_notebook");
  await window.closeAll();
  await untilClosed(agent, loose);
  await agent.refused("outside_root", "read_notebook", { path: loose });
});

windowTest("an untitled notebook is edited and run, and keeps its variables when it is saved", async (context) => {
  const { box, window, agent } = context;
  const path = "untitled://Untitled-1.ipynb";
  await window.command("ipynb.newUntitledIpynb");
  await untilOpen(agent, path);
  await agent.call("open_notebook", { kernel: "notebench" });
  const reply = await agent.call("edit_notebook", { ...insert("import os; kept = os.getcwd(); kept"), run: true });
  assert.match(reply, /not yet saved[^]*root'/);
  assert.doesNotMatch(reply, /^Saved/m);
  assert.equal((await window.notebook("Untitled-1.ipynb")).outputs[1], `'${box.root}'`);

  const saved = window.command("workbench.action.files.save");
  const input = window.page.locator(".quick-input-box input");
  await becomes(() => input.inputValue(), /Untitled-1.ipynb$/);
  // The dialog ignores Enter, and may put its own suggestion back, while it lists the folder.
  const submit = async (options = { timeout: 2_000 }) => {
    if (await input.inputValue(options) !== box.path("named.ipynb")) await input.fill(box.path("named.ipynb"), options);
    else await input.press("Enter", options);
  };
  await until(async () => (await submit().catch(() => {}), !await input.isVisible()));
  await saved;
  await becomes(() => agent.call("kernel_status"), /^named.ipynb .*kernel idle/m);
  assert.match(await agent.call("run_code", { path: "named.ipynb", code: "kept" }), /root'/);
  await agent.refused("not_found", "read_notebook", { path });
});

windowTest("the window's socket passes the same guards as every route", async ({ box, service }) => {
  const status = async (headers) => (await fetch(new URL("vscode?protocol=0", service.url), { headers })).status;
  assert.equal(await status({}), 401);
  assert.equal(await status({ ...service.authorization, origin: "http://localhost:1" }), 403);
  assert.equal(await service.statusAs("elsewhere.example", "vscode"), 403);
  assert.equal(await status(service.authorization), 400);
  const { stdout } = await new Deno.Command("ps", { args: ["-eww", "-o", "args"] }).output();
  assert.ok(!new TextDecoder().decode(stdout).includes(service.token));
  const args = ["-rslIFf", "-", join(box.folder, "editor")];
  const logs = new Deno.Command("grep", { args, stdin: "piped", stdout: "piped" }).spawn();
  await new Blob([service.token]).stream().pipeTo(logs.stdin);
  assert.equal(await new Response(logs.stdout).text(), "");
  const agent = await service.agent();
  await agent.call("open_notebook", { path: "env.ipynb", create: true });
  const environment = await agent.call("run_code", { path: "env.ipynb", code: "import os; print(dict(os.environ))" });
  assert.ok(environment.includes("FIXTURE_DRIVER") && !environment.includes(service.token));
});
