import assert from "node:assert/strict";
import { join } from "node:path";
import { analyst, Subject } from "../staleness/rig.ts";
import { productTest, until } from "../support/product.ts";

/** A notebook whose kernel is asked what it holds. */
export class Rewindable extends Subject {
  /** What Python prints for the expression. */
  async value(expression) {
    const reply = await this.call("run_code", { code: `print("is", ${expression})` });
    return /^is (.*)$/m.exec(reply)?.[1] ?? assert.fail(reply);
  }

  run(...sources) {
    return this.agent.run(this.path, ...sources);
  }

  rewind(target = {}) {
    return this.call("rewind_kernel", target);
  }

  crash(code = "import ctypes; ctypes.string_at(0)") {
    return this.agent.refused("kernel_died", "run_code", { path: this.path, code });
  }

  async states() {
    return (await this.cells()).map(({ state }) => state);
  }

  /** Leaves the host idle until it has ended, and comes back as a new client. */
  async comeBack(connect = analyst) {
    await this.agent.close();
    await until(async () => !(await this.box.status()).running);
    this.agent = await connect(this.box);
  }

  get savedFolders() {
    try {
      return [...Deno.readDirSync(join(this.box.home, "states"))].map(({ name }) =>
        join(this.box.home, "states", name)
      );
    } catch {
      return [];
    }
  }
}

export const undoIn = (reply) => ({ checkpoint: Number(/checkpoint"?: ?(\d+)\D* undoes this/.exec(reply)[1]) });

/** Its host ends as soon as it is left idle. */
export function rewindTest(name, body, connect = analyst) {
  productTest(name, async (box) => {
    box.env.NOTEBENCH_IDLE_SECONDS = "0";
    await body(new Rewindable(box, await connect(box), "work"), box);
  });
}
