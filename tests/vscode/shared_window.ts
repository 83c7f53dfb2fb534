/** VS Code takes long to start, so all tests use one window, and each leaves it without tabs. */
import { join } from "node:path";
import { code, notebook } from "../support/notebooks.ts";
import { Rig } from "./rig.ts";

export const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";

const PATIENCE_MS = 180_000;

let rig, starting;

function inTime(work) {
  const overdue = Promise.withResolvers();
  const timer = setTimeout(overdue.reject, PATIENCE_MS, new Error("The test did not end"));
  return Promise.race([work, overdue.promise]).finally(() => clearTimeout(timer));
}

async function start() {
  rig = new Rig();
  const { box } = rig;
  Deno.mkdirSync(join(box.folder, "second"));
  const workspace = join(box.folder, "two.code-workspace");
  Deno.writeTextFileSync(workspace, JSON.stringify({ folders: [{ path: "root" }, { path: "second" }] }));
  await rig.start();
  const window = await rig.window({ workspace });

  await window.open(box.write("untrusted.ipynb", notebook([code("1")])));
  const whileUntrusted = {
    ...await window.inside(({ vscode }) => ({
      isTrusted: vscode.workspace.isTrusted,
      isLoaded: vscode.extensions.getExtension("notebench.notebench") !== undefined,
    })),
    hasHost: [...Deno.readDirSync(box.folder)].some(({ name }) => name === "home"),
  };
  await window.trust();
  await window.closeAll();
  const service = await window.service();
  return { rig, box, window, service, whileUntrusted };
}

export function windowTest(name, body) {
  Deno.test(name, async () => {
    const context = await (starting ??= inTime(start()));
    const { box, window, service } = context;
    await window.closeAll();
    const write = (name, ...sources) => box.write(name, notebook(sources.map((source) => code(source))));
    try {
      await inTime(body({ ...context, write, agent: await service.agent() }));
    } catch (error) {
      await window.screenshot(`failed-${name.replace(/\W+/g, "-").slice(0, 40)}`);
      throw error;
    }
  });
}

Deno.test.afterAll(() => rig?.box.close());
