import assert from "node:assert/strict";
import * as fc from "fast-check";
import { seeds } from "../staleness/stories.ts";
import { Oracle } from "../staleness/rig.ts";
import { rewindTest, undoIn } from "./rig.ts";

const NAMES = ["a", "b", "c", "d"];
const STEPS = 25;
/** Each variable is a list, whose first item is an array that is small or too large to pickle at once. */
const SETUP = `import numpy as np, os, random
class Node:
    made = 0
    def __init__(self, item): self.item = item; Node.made += 1
random.seed(1); os.environ['STEP'] = ''
${NAMES.map((name, at) => `${name} = [np.zeros(${at % 2 ? 4 : 400_000})]`).join("\n")}`;
const STATEMENTS = [
  (x, _, n) => `${x} = [np.full(4, ${n}.0)]`,
  (x, _, n) => `${x} = [np.full(400_000, ${n}.0)]`,
  (x, y) => `${x} = ${y}`,
  (x, y) => `${x} = list(${y})`,
  (x, y) => `${x} = [${y}[0][:2]]`,
  (x, y) => `${x}.append(${y})`,
  (x, y) => `${x}.append(Node(${y}[0]))`,
  (x, _, n) => `${x}[0][0] += ${n}`,
  (x, _, n) => `${x}[0] = ${x}[0] + ${n}`,
  (x) => `del ${x}[1:]`,
  (x) => `${x}.append(random.random())`,
  (x, _, n) => `os.environ['STEP'] += '${n}'; extra = len(${x})`,
  () => "globals().pop('extra', None);",
  (x) => `print(len(${x}))`,
];
/** Shows the values, and which objects and memory they share. */
const SHOW = `def show():
    seen, arrays = {}, []
    def walk(value):
        if isinstance(value, np.ndarray):
            arrays.append(value)
            return value.size, float(value.sum()), [np.shares_memory(value, other) for other in arrays]
        if isinstance(value, float): return value
        if id(value) in seen: return f'#{seen[id(value)]}'
        seen[id(value)] = len(seen)
        return ('node', walk(value.item)) if isinstance(value, Node) else [walk(item) for item in value]
    return walk([${NAMES}]), Node.made, globals().get('extra'), os.environ['STEP'], hash(random.getstate()[1])
print('is', show())`;

const name = fc.constantFrom(...NAMES);
const statement = fc.tuple(fc.constantFrom(...STATEMENTS), name, name, fc.integer({ min: 1, max: 9 }))
  .map(([make, ...rest]) => make(...rest));
const actions = { cell: 8, scratch: 4, discard: 2, before: 4, undo: 2, crash: 1, sleep: 1 };
const step = fc.record({
  action: fc.constantFrom(...Object.entries(actions).flatMap(([action, weight]) => Array(weight).fill(action))),
  code: fc.array(statement, { minLength: 1, maxLength: 2 }).map((lines) => lines.join("\n")),
  pick: fc.nat(),
  looks: fc.boolean(),
});

for (const seed of seeds(2)) {
  rewindTest(
    `runs, rewinds, crashes and sleeps leave the values that a replay gives, seed ${seed}`,
    async (notebook, box) => {
      const oracle = new Oracle(box, ["numpy"]);
      await notebook.begin([SETUP]);
      let [replay, earlier, undo] = [[SETUP], [], undefined];
      const story = [];
      for (
        const [at, { action, code, pick, looks }] of (await fc.sample(step, { seed, numRuns: STEPS, unbiased: true }))
          .entries()
      ) {
        story.push(`${action}: ${code}`);
        if (action === "cell") {
          await notebook.run(code);
          earlier.push({ before: box.cells(notebook.path).at(-1).id, replay });
        }
        if (action === "scratch" || action === "discard") {
          await notebook.call("run_code", { code, discard: action === "discard" });
        }
        if (action === "cell" || action === "scratch") {
          replay = [...replay, code];
        }
        const target = action === "undo" ? undo : action === "before" && earlier.slice(-3)[pick % 3];
        if (target) {
          const { replay: then, ...moment } = target;
          const reply = await notebook.rewind(moment);
          story.push(reply);
          [undo, replay] = [{ ...undoIn(reply), replay }, then];
        }
        if (action === "crash") {
          await notebook.crash(`${code}\nos.abort()`);
          story.push(await notebook.rewind());
        }
        if (action === "sleep") await notebook.comeBack();
        if (action === "crash" || action === "sleep") [earlier, undo] = [[], undefined];
        if (!looks && at < STEPS - 1) continue;
        const reply = await notebook.call("run_code", { code: SHOW, discard: true });
        const expected = (await oracle.run(box.path(notebook.folder), [...replay, SHOW])).at(-1).text;
        assert.equal(/^is .*/m.exec(reply)?.[0], expected.trim(), `${story.join("\n")}\n${reply}`);
      }
    },
  );
}
