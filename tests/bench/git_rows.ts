/** Diff, merge and the strip filter as whole processes, beside nbdime and nbstripout. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { type Environment, runToEnd } from "./environment.ts";
import { gitPeer } from "./git_peers.ts";
import type { Row, Side } from "./measure.ts";
import { notebenchCommand } from "./notebench.ts";
import { ordinaryCells, savedCells, writeNotebook } from "./notebooks.ts";
import { NOTEBOOK } from "./product.ts";
import { writeImages } from "./scale/inputs.ts";
import { timed } from "./timing.ts";

const [BASE, OURS, THEIRS, RESULT] = ["base.ipynb", "ours.ipynb", "theirs.ipynb", "result.ipynb"];

interface Input {
  readonly key: string;
  readonly title: string;
  readonly samples: number;
  write(root: string): void;
}

const INPUTS: readonly Input[] = [{
  key: "",
  title: "20 cells",
  samples: 11,
  write(root) {
    const sources = ordinaryCells(20);
    const printed = sources.map((_, n) => [{ name: "stdout", output_type: "stream", text: [`${n * 45}\n`] }]);
    writeNotebook(join(root, NOTEBOOK), sources, printed);
  },
}, { key: "-large", title: "a 50 MB notebook", samples: 3, write: (root) => writeImages(root, 50) }];

/** Each side has edited one cell and added one. Ours has also run the first ten again, which gave the same outputs. */
function writeVersions(environment: Environment, input: Input): string {
  const root = environment.newFolder();
  input.write(root);
  Deno.renameSync(join(root, NOTEBOOK), join(root, BASE));
  for (const [name, side, at] of [[OURS, "ours", 3], [THEIRS, "theirs", 12]] as const) {
    const json = JSON.parse(Deno.readTextFileSync(join(root, BASE)));
    json.cells[at].source.unshift(`edited_by_${side} = 1\n`);
    json.cells.splice(at + 2, 0, { cell_type: "markdown", id: side, metadata: {}, source: [`added_by_${side}`] });
    for (const cell of json.cells.slice(0, 10)) if (name === OURS && cell.execution_count) cell.execution_count += 100;
    Deno.writeTextFileSync(join(root, name), `${JSON.stringify(json, null, 1)}\n`);
  }
  return root;
}

interface Job {
  readonly key: string;
  readonly verb: string;
  readonly target: number;
  readonly own: readonly string[];
  readonly peer: { readonly name: string; readonly command: readonly string[] };
  /** Fails unless the work was done. */
  check(printed: string, root: string): void;
  /** The file that goes to standard input. */
  readonly feeds?: string;
}

const JOBS: readonly Job[] = [{
  key: "diff",
  verb: "Diff",
  target: 5,
  own: ["diff", BASE, OURS],
  peer: { name: "nbdime", command: ["nbdiff", BASE, OURS] },
  check: (printed) => assert.match(printed, /edited_by_ours[^]*added_by_ours/),
}, {
  key: "merge",
  verb: "Merge",
  target: 5,
  own: ["git", "merge-driver", BASE, RESULT, THEIRS],
  peer: { name: "nbdime", command: ["git-nbmergedriver", "merge", BASE, RESULT, THEIRS, "7", NOTEBOOK] },
  check: (_, root) =>
    assert.equal(savedCells(join(root, RESULT)).filter(({ source }) => /_by_/.test(source)).length, 4),
}, {
  key: "strip",
  verb: "Strip",
  target: 2,
  own: ["git", "strip"],
  peer: { name: "nbstripout", command: ["nbstripout"] },
  feeds: OURS,
  check: (printed) => assert.ok(printed.includes("edited_by_ours") && !printed.includes("output_type")),
}];

function sideOf(name: string, job: Job, input: Input, find: (at: Environment) => Promise<string[]> | string[]): Side {
  return {
    name,
    async prepare(environment) {
      const root = writeVersions(environment, input);
      const words = await find(environment);
      // Through a pipe, as git feeds a filter.
      const command = job.feeds ? ["sh", "-c", 'cat "$0" | "$@"', job.feeds, ...words] : words;
      return async () => {
        Deno.copyFileSync(join(root, OURS), join(root, RESULT));
        let printed = "";
        const elapsed = await timed(async () => printed = await runToEnd(environment, command, root));
        job.check(printed, root);
        return elapsed;
      };
    },
  };
}

export const GIT_ROWS: readonly Row[] = JOBS.flatMap((job) =>
  INPUTS.map((input): Row => {
    const { name, command: [program, ...args] } = job.peer;
    return {
      key: job.key + input.key,
      title: `${job.verb} ${input.title}, whole process`,
      unit: "ms",
      samples: input.samples,
      warmUps: 1,
      own: sideOf("notebench", job, input, (environment) => notebenchCommand(environment, ...job.own)),
      comparisons: [{
        sides: [sideOf(name, job, input, async () => [await gitPeer(program), ...args])],
        target: job.target,
      }],
    };
  })
);
