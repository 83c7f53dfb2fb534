/** What the card in a chat asks for. Its caller is the person, and no model is offered these. */
import * as z from "zod";
import { type Call, notebookAt } from "../clients/call.ts";
import type { PresentCell, PresentNotebook } from "../common/chat_card.ts";
import { Failure } from "../common/failure.ts";
import { maskJson, secretsByMask } from "../common/secrets/mask.ts";
import type { LiveNotebook } from "../live/live_notebook.ts";
import type { Run } from "../live/runs/run.ts";
import { findKnownCell, knownCell, type Whereabouts } from "./locate_cell.ts";
import { callForData } from "./mod.ts";
import { defineOperation, notebookPath } from "./operation.ts";
import { saveSource } from "./panel_editing.ts";
import { plannedCode } from "./planning.ts";
import { definitionsFor } from "./replies/card_definitions.ts";
import { currentOutputs, fitOutputs } from "./replies/card_outputs.ts";

const PROMPT_LIMIT = 2_000;

const namedCell = z.strictObject({ path: notebookPath, cellId: z.string() });

function hasCell({ steps }: Run, id: string): boolean {
  return steps.some(({ cellId }) => cellId === id);
}

/** Why the person's last run of a cell failed, unless someone else has run it since. */
function failureOf(notebook: LiveNotebook, { client }: Call, id: string): Failure | undefined {
  const run = [...client.view(notebook).runs.keys()].findLast((run) => hasCell(run, id));
  const lastRunner = notebook.activity.runs.get(id)?.by ?? client.name;
  return run === notebook.queue.latest || lastRunner === client.name ? run?.failure : undefined;
}

function troubleOf(notebook: LiveNotebook, call: Call, id: string): Pick<PresentCell, "prompt" | "failure"> {
  const { queue, saver } = notebook;
  return {
    prompt: queue.runningStep?.cellId === id ? queue.prompt?.prompt.slice(0, PROMPT_LIMIT) : undefined,
    failure: (failureOf(notebook, call, id) ?? (saver.unsaved(id) && saver.failure))?.data,
  };
}

const read = defineOperation({
  name: "card_read",
  description: "Tells a card how its cells are now.",
  effect: "read",
  input: z.strictObject({
    path: z.string(),
    time: z.number(),
    cells: z.array(knownCell).max(200),
    /** The cells whose content is wanted, each with the outputs that the card has. */
    shown: z.array(z.strictObject({ id: z.string(), outputsRev: z.string().optional() })).max(200),
  }),
  async run({ shown, ...known }, call): Promise<PresentNotebook> {
    const { path } = await callForData("locate_cell", known, call) as Whereabouts;
    if (path === undefined) return { cells: [] };
    const notebook = notebookAt(call, path);
    await notebook.sync.read();
    await notebook.freshness.settle({ isBrief: true });
    const snapshot = notebook.sync.known ?? await notebook.sync.read();
    const found = await Array.fromAsync(known.cells, (one) => findKnownCell(snapshot, path, one.id, one));
    const statusOf = notebook.cellStatuses();
    const cells = known.cells.flatMap(({ id: was }, at) => {
      const cell = found[at];
      if (!cell) return [];
      const { id, type, rev } = cell;
      const asked = shown.find(({ id }) => id === was);
      const { outputs, outputsRev } = currentOutputs(notebook, cell);
      return {
        facts: { was, id, index: snapshot.indexOf(id), type, rev, outputsRev, source: asked && cell.source },
        status: { ...statusOf(cell), ...troubleOf(notebook, call, id) },
        outputs: asked && asked.outputsRev !== outputsRev ? outputs : undefined,
      };
    });
    const fitted = await fitOutputs(cells.map(({ outputs = [] }) => outputs));
    return {
      path,
      language: snapshot.language,
      definitions: await definitionsFor(snapshot, fitted.flat()),
      cells: await Array.fromAsync(cells, async ({ facts, status, outputs }, at) => (
        {
          ...facts,
          ...await maskJson(status),
          secrets: await secretsByMask(facts.source ?? ""),
          outputs: outputs && fitted[at],
        }
      )),
    };
  },
});

const save = defineOperation({
  name: "card_save",
  description: "Saves what the person has typed in a card, unless the cell has changed since the card read it.",
  effect: "destroy",
  input: saveSource.input,
  run: (input, call) => callForData(saveSource.name, input, call) as Promise<{ rev: string }>,
});

const run = defineOperation({
  name: "card_run",
  description: "Starts a cell for the person, if it has the code that their card shows.",
  effect: "destroy",
  isOpenWorld: true,
  input: namedCell.extend({ expectedRevision: z.string() }),
  async run({ path, cellId, expectedRevision }, call): Promise<void> {
    const notebook = notebookAt(call, path);
    const snapshot = await notebook.sync.read();
    if (snapshot.require(cellId).rev !== expectedRevision) {
      throw new Failure("revision_conflict", `Cell ${cellId} has changed, and was not run. Read it again.`);
    }
    // The cell may wait for its turn, and an agent may change it meanwhile.
    const code = plannedCode(snapshot, [cellId]);
    const approved = { effect: "runs", path: call.client.show(notebook.path), remotePaths: [], code } as const;
    await callForData("execute_cells", { path, cellIds: [cellId], timeoutSeconds: 0 }, { ...call, approved });
  },
});

const stop = defineOperation({
  name: "card_stop",
  description: "Interrupts the runs that a card's cell is part of.",
  effect: "write",
  input: namedCell,
  run({ path, cellId }, call): Promise<void> {
    notebookAt(call, path).queue.interrupt((run) => hasCell(run, cellId));
    return Promise.resolve();
  },
});

const link = defineOperation({
  name: "card_link",
  description: "Gives the person a link to the panel that works once. It opens a port on loopback if none is open.",
  effect: "read",
  input: z.strictObject({ path: z.string(), cellId: z.string().optional() }),
  async run({ path, cellId }, { client }): Promise<string> {
    if (!client.linkToPanel) throw new Failure("not_found", "This server has no panel. Open it in its application.");
    const address = new URL(await client.linkToPanel(path));
    if (cellId !== undefined) address.searchParams.set("cell", cellId);
    return address.href;
  },
});

export const CARD_OPERATIONS = [read, save, run, stop, link] as const;

type Named<Name> = Extract<(typeof CARD_OPERATIONS)[number], { name: Name }>;
export type CardTool = (typeof CARD_OPERATIONS)[number]["name"];
export type CardInput<Name extends CardTool> = z.input<Named<Name>["input"]>;
export type CardOutput<Name extends CardTool> = Awaited<ReturnType<Named<Name>["run"]>>;
