/** What the reliability tests share: their two sizes, seeded chance, and a host that runs under limits. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { gate } from "../support/notebooks.ts";
import { COMMAND, productTest } from "../support/product.ts";
import { linesOf } from "../support/service.ts";

/** `deno task test:reliability` sets this. */
export const FULL = Deno.env.get("NOTEBENCH_FULL_SIZE") === "1";
export const SEED = Number(Deno.env.get("NOTEBENCH_SEED") ?? 1);

export const size = (quick, full) => FULL ? full : quick;
export const figure = (text) => FULL && console.log(`  ${text}`);

/** Gives a function from a bound to a whole number below it (Lehmer's generator). */
export function chance(stream = 0) {
  let state = (SEED * 7919 + stream * 104729) % 0x7ffffffe + 1;
  const below = (bound) => (state = state * 48271 % 0x7fffffff) % bound;
  below(1);
  return below;
}

export function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)];
}

/** A gate outside the root, which may be full, read-only or checked out anew. */
export function outerGate(box) {
  const path = join(box.folder, "go");
  return { code: gate(path), open: () => Deno.writeTextFileSync(path, ""), shut: () => Deno.removeSync(path) };
}

/** A test that shows as ignored, with the reason in its name, unless this is Linux and the `needs` command works. */
export function linuxTest(name, body, needs = ["true"]) {
  const isAble = Deno.build.os === "linux" && new Deno.Command("env", { args: needs }).outputSync().success;
  productTest(isAble ? name : `${name} (needs Linux and \`${needs.join(" ")}\`)`, body, { ignore: !isAble });
}

/** Starts the sandbox's host through a command that ends by becoming its last arguments, and gives its process id. */
export async function startHost(box, [program, ...args]) {
  const options = { args: [...args, ...COMMAND, "host"], env: box.env, stdin: "null", stdout: "piped" };
  const child = new Deno.Command(program, options).spawn();
  assert.match((await linesOf(child.stdout).next()).value, /listening/);
  child.unref();
  return child.pid;
}

/** Much quicker than `notebench status`. */
export function hostPid(box) {
  const folder = join(box.home, "run");
  const { name } = [...Deno.readDirSync(folder)].find(({ name }) => /^host-.*\.json$/.test(name));
  return JSON.parse(Deno.readTextFileSync(join(folder, name))).pid;
}

/** In MB: `VmRSS` is what a process holds now, and `VmHWM` the most that it has held. */
export function memoryOf(pid, field = "VmRSS") {
  return Math.round(new RegExp(`${field}:\\s+(\\d+)`).exec(Deno.readTextFileSync(`/proc/${pid}/status`))[1] / 1024);
}

export function filesBelow(folder) {
  return [...Deno.readDirSync(folder)].flatMap(({ name, isDirectory }) =>
    isDirectory ? filesBelow(join(folder, name)) : [join(folder, name)]
  );
}

export const UNSHARE = ["unshare", "--map-root-user", "--mount"];
/** Root passes over permissions unless it gives up that right. */
export const AS_A_USER = Deno.uid() === 0 ? ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] : ["env"];
