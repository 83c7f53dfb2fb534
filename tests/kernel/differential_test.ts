import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { KernelMessage } from "../../server/kernels/kernel.ts";
import { OutputCollector } from "../../server/common/notebook/output_collector.ts";
import { CORPUS, corpusNotebooks, NO_CORPUS, PROJECT, PYTHON } from "../support/paths.ts";
import { CELLS } from "./differential_cells.ts";
import { collect, environmentFor, Session } from "./session.ts";

interface Ran {
  readonly status: string;
  readonly messages: KernelMessage[];
}

/** Either side interrupts a cell that prints this. */
const INTERRUPT = "interrupt me";

/** What differs between two runs on the same kernel, and what stands for it. */
const INCIDENTAL: [RegExp, string][] = [
  [/0x[0-9a-f]{6,}/g, "0xADDRESS"],
  [/[0-9a-f]{32}/g, "UUID"],
  // ipykernel names a cell's code after a temporary file, for its debugger.
  [/(\/[^\s"]*ipykernel_\d+\/)?\b\d{4,}\.py|<ipython-input-[\w-]+>/g, "CELL"],
];

async function throughIpykernel(cells: string[], folder: string, env: Record<string, string>): Promise<Ran[]> {
  const child = new Deno.Command(PYTHON, {
    args: [join(PROJECT, "tests", "kernel", "through_ipykernel.py")],
    cwd: folder,
    env: { ...environmentFor(PYTHON, folder), ...env },
    clearEnv: true,
    stdin: "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  await new Blob([JSON.stringify(cells)]).stream().pipeTo(child.stdin);
  const { success, stdout, stderr } = await child.output();
  assert.ok(success, new TextDecoder().decode(stderr));
  // ipykernel echoes C-level output to its own stdout, ahead of the report.
  const printed = new TextDecoder().decode(stdout);
  return JSON.parse(printed.slice(printed.indexOf('[{"status"')));
}

async function throughSidecar(cells: string[], session: Session): Promise<Ran[]> {
  const ran: Ran[] = [];
  for (const code of cells) {
    const cell = session.start(code);
    if (code.includes(INTERRUPT)) await cell.untilPrinted(INTERRUPT).then(() => session.kernel.interrupt());
    const status = await cell.reply.then(({ status }) => status, ({ code }) => code.replace("kernel_", ""));
    ran.push({ status, messages: cell.messages });
  }
  return ran;
}

function stored(ran: Ran[]): unknown[] {
  const collectors = ran.map(() => new OutputCollector());
  ran.forEach(({ messages }, index) => messages.forEach((message) => collect(message, collectors[index], collectors)));
  return ran.map(({ status }, index) => {
    // ipykernel may die before it has announced the cell.
    const count = status === "died" ? null : collectors[index].executionCount;
    const text = JSON.stringify({ status, count, outputs: collectors[index].outputs() }, essenceOfTraceback);
    return JSON.parse(INCIDENTAL.reduce((text, [pattern, name]) => text.replace(pattern, name), text));
  });
}

/** Under ipykernel, IPython finds no file for a cell, and so colours it differently and shows other lines around it. */
function essenceOfTraceback(this: { ename?: string }, key: string, value: unknown): unknown {
  if (key !== "traceback") return value;
  // These end in the kernel's own code, or wherever the signal happened to land.
  const inKernel = ["KeyboardInterrupt", "OSError", "StdinNotImplementedError"].includes(this.ename ?? "");
  const lines = stripVTControlCharacters((value as string[]).join("\n")).split("\n");
  return inKernel
    ? lines.slice(-1)
    : lines.filter((line) => !/^ +\d+( |$)/.test(line)).map((line) => line.replace(/ +/g, " "));
}

async function assertAlike(cells: string[], copyFrom?: string): Promise<void> {
  const folder = Deno.makeTempDirSync();
  try {
    // The parallel notebooks each wait there for a file that the other writes.
    for (const name of ["A", "B"]) Deno.writeTextFileSync(join(folder, `test_file_${name}.txt`), `Hello from ${name}`);
    const env = { NBEXECUTE_TEST_PARALLEL_TMPDIR: folder };
    await using session = await Session.open({ env });
    if (copyFrom) { for (const to of [folder, session.folder]) cpSync(copyFrom, to, { recursive: true }); }
    const [theirs, ours] = (await Promise.all([throughIpykernel(cells, folder, env), throughSidecar(cells, session)]))
      .map(stored);
    assert.deepEqual(
      ours.map((result, index) => [cells[index], result]),
      theirs.map((result, index) => [cells[index], result]),
    );
  } finally {
    Deno.removeSync(folder, { recursive: true });
  }
}

for (const [subject, cells] of Object.entries(CELLS)) {
  Deno.test(`the sidecar gives ipykernel's outputs for ${subject}`, () => assertAlike(cells));
}

Deno.test("the sidecar gives ipykernel's outputs for nbclient's notebooks", { ignore: NO_CORPUS }, async (t) => {
  const notebooks = corpusNotebooks().filter((path) => dirname(path) === join(CORPUS, "nbclient"));
  assert.ok(notebooks.length >= 15);
  for (const path of notebooks) {
    const cells = (JSON.parse(Deno.readTextFileSync(path)).cells as { cell_type: string; source: string | string[] }[])
      .filter((cell) => cell.cell_type === "code")
      .map((cell) => [cell.source].flat().join(""))
      .map((code) => code.startsWith("while True") ? `print("${INTERRUPT}", flush=True)\n${code}` : code);
    await t.step(basename(path), () => assertAlike(cells, dirname(path)));
  }
});
