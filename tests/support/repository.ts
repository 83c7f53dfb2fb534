/** A real git repository in a sandbox's root, apart from the user's own settings. */
import assert from "node:assert/strict";
import { code, notebook } from "./notebooks.ts";

export class Repository {
  constructor(readonly box) {
    Object.assign(box.env, { GIT_CONFIG_GLOBAL: box.path("../no-settings"), GIT_CONFIG_NOSYSTEM: "1" });
    this.git("init", "-b", "main");
  }

  try(...args) {
    const identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
    const { root: cwd, env } = this.box;
    const { code, stdout, stderr } = new Deno.Command("git", { args: [...identity, ...args], cwd, env }).outputSync();
    return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
  }

  git(...args) {
    const { code, stdout, stderr } = this.try(...args);
    assert.equal(code, 0, stdout + stderr);
    return stdout;
  }

  commit(path, content) {
    this.box.write(path, content);
    this.git("add", "--", path);
    this.git("commit", "-m", "Change the notebook");
  }

  /** Commits the three versions, and gives the outcome of `git merge`. */
  merge(path, base, ours, theirs) {
    this.commit(path, base);
    this.git("checkout", "-B", "colleague");
    this.commit(path, theirs);
    this.git("checkout", "main");
    this.commit(path, ours);
    return this.try("merge", "--no-edit", "colleague");
  }
}

/** A notebook after a run whose counts start at `first`, in which each cell printed its source's first line. */
export function afterRun(first, sources, options = { minor: 4 }) {
  const cells = sources.map((source, at) =>
    code(source, {
      execution_count: first + at,
      outputs: [{ name: "stdout", output_type: "stream", text: [`printed ${source.split("\n")[0]}\n`] }],
    })
  );
  return notebook(cells, options);
}
