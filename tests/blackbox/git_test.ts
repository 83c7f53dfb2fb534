import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { assertValid, code, notebook } from "../support/notebooks.ts";
import { productTest } from "../support/product.ts";
import { afterRun, Repository } from "../support/repository.ts";

const PATH = "-my work/it's $(x) 分析.ipynb";
const GIVEN = `./${PATH}`;
const BASE = afterRun(1, ["load()", "rate = 1", "plot()"]);
const OURS = afterRun(11, ["load()", "rate = 2", "plot()"]);
const THEIRS = afterRun(21, ["load(all)", "rate = 1", "plot()", "save()"]);
const RIVAL = afterRun(21, ["load()", "rate = 3", "plot()"]);
const MERGED = ["load(all)", "rate = 2", "plot()", "save()"];
const BOTH = "<<<<<<< ours\nrate = 2\n=======\nrate = 3\n>>>>>>> theirs";

productTest("diff shows changes by cell to a terminal, and to an agent within its budget", async (box) => {
  const repository = new Repository(box);
  repository.commit("rerun.ipynb", BASE);
  repository.commit(PATH, BASE);
  box.write("rerun.ipynb", afterRun(7, ["load()", "rate = 1", "plot()"]));
  box.write(PATH, afterRun(7, ["load()", "rate = 2", "plot()", "clear('\x1b[2J')"]));
  const { stdout } = await box.cli("diff");
  assert.equal(
    stdout.split("\n").slice(0, 10).join("\n"),
    `${PATH} against HEAD: 1 cell changed, 1 inserted\n\n[1] code: source, outputs\n@@ line 1 @@\n-rate = 1\n+rate = 2\n` +
      "@@ outputs: stdout 17 B @@\n-printed rate = 1\n+printed rate = 2\n",
  );
  assert.ok(stdout.includes("+clear('\\x1b[2J')") && !stdout.includes("rerun"));
  assert.match((await box.cli("diff", "HEAD~1", GIVEN)).stdout, /\(new\) against HEAD~1: 4 cells inserted/);
  assert.match((await box.cli("diff", GIVEN, "rerun.ipynb")).stdout, /1 cell changed, 1 deleted/);

  const agent = await box.agent();
  const against = (against, path = PATH) => agent.call("notebook_history", { path, against });
  assert.match(await against("HEAD"), /\[1\] code id=\w+ source, outputs\n@@ line 1 @@\n-rate = 1\n\+rate = 2/);
  assert.match(await against("rerun.ipynb"), /1 cell changed, 1 inserted/);
  for (const revision of ["nowhere", "--output=written", "HEAD:rerun.ipynb#"]) {
    await agent.refused("not_found", "notebook_history", { path: PATH, against: revision });
  }
  await agent.refused("outside_root", "notebook_history", { path: PATH, against: "../other.ipynb" });
  box.write("rerun.ipynb", afterRun(1, Array.from({ length: 400 }, (_, n) => `x${n} = 1\n`.repeat(100))));
  const long = await against("HEAD", "rerun.ipynb");
  assert.ok(long.length < 20_000 && /\d+ cells omitted/.test(long) && long.includes("[399]"));
  const reader = await box.agent({ args: ["--read-only"] });
  await reader.refused("read_only", "notebook_history", { path: PATH, against: "HEAD" });
});

productTest("a file that git left with markers is merged by the tool or the command, once", async (box) => {
  const repository = new Repository(box);
  assert.equal(repository.merge(PATH, BASE, OURS, THEIRS).code, 1);
  const marked = box.text(PATH);
  const agent = await box.agent();
  const refusal = await agent.refused("invalid_notebook", "open_notebook", { path: PATH });
  assert.match(refusal, /manage_notebook's action "merge".*`notebench merge`/);
  assert.match(await agent.call("manage_notebook", { path: PATH, action: "merge" }), /^Merged .* by cell\.\n`git add`/);
  assert.deepEqual(box.sources(PATH), MERGED);
  assert.deepEqual([box.shown(PATH, 0), box.shown(PATH, 1)], ["printed load(all)\n", "printed rate = 2\n"]);

  // What was typed into the marked file stays.
  box.write(PATH, marked.replace('"plot()"', '"plot(typed)"'));
  assert.equal((await box.cli("merge", GIVEN)).code, 0);
  assert.deepEqual(box.sources(PATH), MERGED.with(2, "plot(typed)"));
  repository.git("commit", "-am", "Merge");

  repository.merge(PATH, BASE, OURS, RIVAL);
  box.write("copy.ipynb", box.text(PATH));
  for (const name of [GIVEN, GIVEN, "copy.ipynb"]) {
    const { code, stdout } = await box.cli("merge", name);
    assert.deepEqual([code, box.sources(name)], [1, ["load()", BOTH, "plot()"]]);
    assert.match(stdout, /Conflict in cell \[1\]/);
  }
  await assertValid(box.path(PATH));
  box.write(PATH, OURS);
  assert.match((await box.cli("merge", GIVEN)).stdout, /has no conflicts/);
  assert.deepEqual(box.sources(PATH), ["load()", "rate = 2", "plot()"]);
});

productTest("a merge keeps a line deleted by hand, and sees conflicts that git did not mark", async (box) => {
  const repository = new Repository(box);
  repository.git("config", "core.autocrlf", "true");
  const version = (first, a, b) => afterRun(first, [a, "x\ndrop()\ny", b]);
  const sides = [version(1, "a = 1", "b = 1"), version(11, "a = 2", "b = 1"), version(21, "a = 1", "b = 2")];
  repository.merge(PATH, ...sides);
  box.write(PATH, box.text(PATH).replace(/^ *"drop.*\r\n/m, ""));
  await box.cli("merge", GIVEN);
  assert.deepEqual(box.sources(PATH), ["a = 2", "x\ny", "b = 2"]);
  repository.git("commit", "-am", "Merge");

  box.write(".git/info/attributes", "*.ipynb -merge\n");
  repository.merge(PATH, BASE, OURS, THEIRS);
  box.write(PATH, box.text(PATH).replace('"plot()"', '"plot(typed)"'));
  await box.cli("merge", GIVEN);
  assert.deepEqual(box.sources(PATH), MERGED.with(2, "plot(typed)"));
  repository.git("reset", "--hard");
  repository.git("rm", "--", PATH);
  repository.git("commit", "-m", "Delete");
  repository.try("merge", "colleague");
  assert.match((await box.cli("merge", GIVEN)).stderr, /One side deleted/);
});

productTest("git install makes git diff and merge by cell, and uninstall leaves no trace", async (box) => {
  const repository = new Repository(box);
  const settings = () => [box.text(".git/config"), box.text(".git/info/attributes")];
  box.write(".git/info/attributes", "*.csv -diff\n");
  const before = settings();
  await box.cli("git", "install");
  const installed = settings();
  await box.cli("git", "install");
  assert.deepEqual(settings(), installed);

  assert.equal(repository.merge(PATH, BASE, OURS, THEIRS).code, 0);
  assert.deepEqual(box.sources(PATH), MERGED);
  assert.match(repository.git("diff", "HEAD~1"), /1 cell changed, 1 inserted\n\n\[0\] code: source, outputs/);
  const { code, stderr } = repository.merge(PATH, BASE, OURS, RIVAL);
  assert.deepEqual([code, box.sources(PATH)[1]], [1, BOTH]);
  assert.match(stderr, /Conflict in cell \[1\]: both sides changed the same lines/);
  repository.git("commit", "-am", "Merge");
  box.write(PATH, "no notebook\n");
  assert.match(repository.git("diff"), /^\+no notebook$/m);

  await box.cli("git", "uninstall");
  assert.deepEqual(settings(), before);
});

productTest("with --strip, outputs stay in the working file and out of commits", async (box) => {
  const repository = new Repository(box);
  box.write(".gitattributes", "*.ipynb filter=crypt\n");
  assert.match((await box.cli("git", "install", "--strip")).stderr, /filter "crypt", which --strip would replace/);
  Deno.removeSync(box.path(".gitattributes"));
  await box.cli("git", "install", "--strip");
  const result = (count) => [{ data: { "text/plain": ["2"] }, execution_count: count, output_type: "execute_result" }];
  const version = (count, outputs, metadata, state) =>
    notebook([
      code("a", { execution_count: count, outputs, metadata: { mine: 1, ...metadata } }),
      code("b", { execution_count: count, outputs: result(count), metadata: { tags: ["keep_output"] } }),
    ], { metadata: { title: "T", ...state } });
  repository.commit(PATH, version(1, result(1), { execution: { at: 1 } }, { widgets: {} }));
  assert.equal(repository.git("show", `HEAD:${PATH}`), `${JSON.stringify(version(null, []), null, 1)}\n`);
  assert.equal(box.shown(PATH, 0), "2");

  box.write(PATH, version(22, result(22)));
  assert.equal(repository.git("diff"), "");
  box.write(PATH, box.text(PATH).replace('"b"', '"c"'));
  for (const shown of [repository.git("diff"), (await box.cli("diff")).stdout]) {
    assert.match(shown, /: 1 cell changed\n/);
  }
  box.write(PATH, box.text(PATH).slice(0, -20));
  assert.match(repository.try("add", "--", PATH).stderr, /cut short[^]*filter 'notebench' failed/);
});

productTest("a folder in a clone that looks like a repository has none of its programs run", async (box) => {
  new Repository(box).git("init", "--bare", "inner");
  const settings = `[core]\nbare = false\nworktree = .\nfsmonitor = "touch '${box.path("ran")}'; false"\n`;
  box.write("inner/config", `${settings}repositoryformatversion = 0\n`);
  box.write("inner/n.ipynb", BASE);
  assert.match((await box.cli("diff", "inner/n.ipynb")).stderr, /bare repository/);
  assert.equal((await box.cli("merge", "inner/n.ipynb")).code, 0);
  assert.equal(existsSync(box.path("ran")), false);
});
