/** Loaded before each test file. Shows the tests that NOTEBENCH_TARGET cannot run as ignored, with the reason. */
import { LEFT_OUT, type Target } from "./left_out.ts";

const leftOut = Object.entries(LEFT_OUT[Deno.env.get("NOTEBENCH_TARGET") as Target]);

Deno.test = new Proxy(Deno.test, {
  apply(test, _, [definition, ...rest]) {
    const name: string = definition.name ?? definition;
    const [, reason] = leftOut.find(([start]) => name.startsWith(start)) ?? [];
    return reason ? test.ignore(`${name} (${reason})`, () => {}) : Reflect.apply(test, Deno, [definition, ...rest]);
  },
});
