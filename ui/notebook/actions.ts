/** What the person can do to cells and the kernel. Each works on the session's selection. */
import type { CellType, MimeBundle } from "../../server/common/notebook/format.ts";
import { digest } from "../../server/common/notebook/digest.ts";
import { base64Of } from "../kit/base64.ts";
import { confirm } from "../kit/dialog.ts";
import type { Choice } from "../kit/text_merge.ts";
import { toast } from "../kit/toast.ts";
import { atHand, fetchAll, fetchOutput } from "../outputs/references.ts";
import { planText } from "./freshness_text.ts";
import { Cell } from "./model/cell.ts";
import { plainText, withLineEndsOf } from "./model/line_ends.ts";
import { fileOf } from "./model/rescue.ts";
import type { Change } from "./model/writer.ts";
import type { Session } from "./session.ts";

/** Shared by all the notebooks of the page. */
let clipboard: readonly Cell[] = [];

/** If one of the cells has two texts, asks the person to choose first. */
function areSettled(session: Session, cells: readonly Cell[]): boolean {
  const clashing = cells.find((cell) => cell.clashes);
  if (!clashing) return true;
  toast(session.frame, session.text.chooseFirst, { kind: "warning" });
  session.frame.list?.show(clashing);
  return false;
}

/** Whether the host could take a change to these cells' texts. If not, the person is told why. */
export function canChange(session: Session, cells: readonly Cell[]): boolean {
  if (session.model.api.connection === "online") return areSettled(session, cells);
  toast(session.frame, session.text.needsHost, { kind: "warning" });
  return false;
}

/** Says whether the change is under way. One that would only be taken back is not begun. */
export function change(session: Session, what: Change): boolean {
  if (!canChange(session, [...what.rewrite?.keys() ?? [], ...what.remove ?? []])) return false;
  session.attempt(session.writer.change(what), session.text.changeFailed);
  return true;
}

function startOfSelection({ model, selected }: Session): number {
  return Math.max(0, model.cells.indexOf(selected[0]));
}

export function indexBeside(session: Session, side: "above" | "below"): number {
  return startOfSelection(session) + (side === "below" ? session.selected.length : 0);
}

/** Where new cells go, which in Jupyter is beside the current cell even if more are selected. */
export function indexBesideCurrent({ current, index }: Session, side: "above" | "below"): number {
  return current && side === "below" ? index + 1 : index;
}

export function insert(session: Session, index: number, mode: "edit" | "command", cell = new Cell()): boolean {
  const isBegun = change(session, { place: { cells: [cell], index } });
  if (isBegun) session[mode](cell);
  return isBegun;
}

export function remove(session: Session, copies?: readonly Cell[]): void {
  const { selected, model } = session;
  const start = startOfSelection(session);
  // As in Jupyter, there is always a cell to type in.
  const place = selected.length === model.cells.length ? { cells: [new Cell()], index: 0 } : undefined;
  if (change(session, { remove: selected, copies, place })) session.command(model.cells[start] ?? model.cells.at(-1));
}

export function copy({ selected, model, writer }: Session): void {
  const copies = clipboard = selected.map((cell) => cell.copy());
  // Ahead of any run or edit that would replace the outputs. Pasting tries again, and reports a failure.
  writer.after(async () => await fetchAll(model.api, copies)).catch(() => {});
}

export function cut(session: Session): void {
  clipboard = session.selected.map((cell) => cell.copy());
  remove(session, clipboard);
}

export function canPaste(): boolean {
  return clipboard.length > 0;
}

export function paste(session: Session, side: "above" | "below"): void {
  const cells = clipboard.map((cell) => cell.copy());
  if (change(session, { place: { cells, index: indexBesideCurrent(session, side) } })) {
    session.command(cells.at(-1), cells[0]);
  }
}

export function setType(session: Session, type: CellType): void {
  const cells = session.selected.filter((cell) => cell.type !== type);
  if (cells.length > 0) change(session, { retype: { cells, type } });
}

export function makeHeading(session: Session, level: number): void {
  const cell = session.current!;
  const heading = `${"#".repeat(level)} ${cell.text.replace(/^#+[ \t]*/, "")}`;
  change(session, { rewrite: new Map([[cell, heading]]), retype: { cells: [cell], type: "markdown" } });
}

/** `index` counts the cells that are not selected. */
export function moveTo(session: Session, index: number): void {
  const { selected: cells, model } = session;
  if (index === startOfSelection(session) || index < 0 || index > model.cells.length - cells.length) return;
  if (change(session, { place: { cells, index } })) session.frame.list?.show(session.current!);
}

export function moveBy(session: Session, step: 1 | -1): void {
  moveTo(session, startOfSelection(session) + step);
}

/** At the caret, or at both ends of the selection. The last part is the old cell: its last line made the outputs. */
export function split(session: Session): void {
  const cell = session.current!;
  const plain = plainText(cell.text);
  const { from = plain.length, to = from } = session.frame.list?.show(cell)?.editor?.view.state.selection.main ?? {};
  const cuts = from === to ? [from] : [from, to];
  const texts = [0, ...cuts].map((start, nth) => plain.slice(start, cuts[nth]).replace(/^\n+|\n+$/g, ""))
    .map((text) => withLineEndsOf(cell.text, text));
  const cells = texts.slice(0, -1).map((text) =>
    Object.assign(new Cell(cell.type, text), text.includes("attachment:") && { attachments: cell.attachments })
  );
  const what = { rewrite: new Map([[cell, texts.at(-1)!]]), place: { cells, index: session.index } };
  if (change(session, what)) session.edit(cells[1] ?? cell, 0);
}

/** Merges the selected cells, or the only one with its neighbour, into the current one. No run made that text. */
export function merge(session: Session, side: "above" | "below"): void {
  const { selected, index, model } = session;
  const current = session.current!;
  const start = side === "above" ? index - 1 : index;
  const cells = selected.length > 1 ? selected : model.cells.slice(Math.max(0, start), start + 2);
  if (cells.length < 2) return;
  const { text, attachments } = joined(cells);
  const content = current.type === "code" ? { outputs: [], executionCount: null } : { attachments };
  const remove = cells.filter((cell) => cell !== current);
  if (change(session, { rewrite: new Map([[current, text]]), content, remove })) session.command(current);
}

/** Pasted images are all called image.png, so one whose name is taken gets another. */
function joined(cells: readonly Cell[]): { text: string; attachments: Cell["attachments"] } {
  const attachments = new Map<string, MimeBundle>();
  const texts = cells.map((cell) => {
    let { text } = cell;
    for (const [name, bundle] of Object.entries(cell.attachments)) {
      let free = name;
      for (let n = 2; attachments.has(free) || (free !== name && free in cell.attachments); n++) free = `${n}-${name}`;
      attachments.set(free, bundle);
      for (const encode of [String, encodeURI]) {
        text = text.split(`attachment:${encode(name)}`).join(`attachment:${encode(free)}`);
      }
    }
    return text;
  });
  return { text: texts.join("\n\n"), attachments: Object.fromEntries(attachments) };
}

/** Without `cells`, all of them. */
export function clearOutputs(session: Session, cells?: readonly Cell[]): void {
  const { model, writer, text } = session;
  const op = "clear_outputs" as const;
  const operations = () => cells?.map(({ id = "", source }) => ({ op, cellId: id, expectedRevision: digest(source) }));
  session.attempt(
    writer.after(() => model.api.call("edit_notebook", { path: model.path, operations: operations() ?? [{ op }] })),
    text.changeFailed,
  );
}

/** With `skipTyping` it is Jupyter's Z, which takes back an operation on cells and leaves the selection alone. */
export function undo(session: Session, how: { redo?: boolean; skipTyping?: boolean }): void {
  const { model, writer, text, frame } = session;
  session.current?.leave();
  const work = writer.after(async () => {
    const { current, index } = session;
    const above = model.cells[index - 1];
    const knownIds = new Set(model.cells.map(({ id }) => id));
    const { done, cellIds, removedIds, withTyping } = await model.api.call("undo_change", { path: model.path, ...how });
    if (!done) return void toast(frame, how.redo ? text.nothingToRedo : text.nothingToUndo);
    model.trustStream();
    if (withTyping) toast(frame, text.typingWentToo, { action: { label: text.redo, run: redo } });
    if (above && removedIds.includes(current?.id ?? "") && session.index === index) session.select(above);
    const shownIds = cellIds.filter((id) => !removedIds.includes(id));
    const returnedIds = shownIds.filter((id) => !knownIds.has(id));
    const undoesMerge = returnedIds.length > 0 && current === session.current && shownIds.includes(current?.id ?? "");
    if (how.skipTyping && undoesMerge) session.stayAt(index, returnedIds);
    else session[how.skipTyping ? "scrollTo" : "reveal"](shownIds);
  });
  const redo = (): void => undo(session, { ...how, redo: true });
  session.attempt(work, how.redo ? text.redoFailed : text.undoFailed);
}

/** Says whether the run is under way. */
export function run(session: Session, cells: readonly Cell[]): boolean {
  const code = cells.filter(({ type }) => type === "code");
  if (!areSettled(session, code)) return false;
  session.typeAhead.expect(code);
  if (code.length > 0 && !session.readOnly) session.attempt(session.writer.run(code), session.text.runFailed);
  else session.writer.flush();
  if (cells.some((cell) => cell === session.current && cell.type === "markdown")) session.command();
  for (const cell of cells) session.opened.delete(cell);
  session.model.notify();
  return true;
}

export function runInPlace(session: Session): void {
  if (run(session, session.selected) && session.selected.length === 1) session.command();
}

export function runAndAdvance(session: Session): void {
  const index = indexBeside(session, "below");
  const next = session.model.cells[index];
  if (!run(session, session.selected)) return;
  if (next || session.readOnly) session.command(next);
  else insert(session, index, "edit");
  session.frame.list?.follow(session.current);
}

/** Why a stale run would run nothing. */
export function nothingToRun({ model, frame }: Session): string {
  return planText(frame.context.language)[model.cells.some((cell) => cell.missingNames) ? "needsEdit" : "nothingToRun"];
}

export function runAll(session: Session, which: "all" | "stale" = "all"): void {
  const { model, writer, text } = session;
  if (!areSettled(session, model.cells.filter(({ type }) => type === "code"))) return;
  session.typeAhead.expect(model.cells);
  const start = async () => {
    const report = await model.api.call("execute_cells", { path: model.path, [which]: true, timeoutSeconds: 0 });
    const isIdle = which === "stale" && "steps" in report && report.steps.length === 0;
    if (isIdle) toast(session.frame, nothingToRun(session));
    return report;
  };
  session.attempt(writer.runAll(start), text.runFailed);
}

/** Does not wait its turn behind saves: it is wanted most when something is stuck. */
export function interrupt(session: Session): void {
  const { api, path } = session.model;
  session.attempt(api.call("interrupt_kernel", { path }));
}

export async function restart(session: Session, how: "restart" | "restartAndRun" | "stop"): Promise<void> {
  const { model, writer, text, frame } = session;
  const hasVariables = model.kernel.state !== "none" && model.kernel.state !== "dead";
  const { sharedWith } = model.kernel;
  const warn = how === "stop" ? text.kernelGoesOn : text.variablesAreLostThere;
  const message = sharedWith ? warn(sharedWith) : text.variablesAreLost;
  const question = { title: text[how], message, confirmLabel: text[how], danger: true };
  if (hasVariables && !await confirm(frame, question)) return;
  const input = { stop: how === "stop", runAll: how === "restartAndRun", timeoutSeconds: 0 };
  const start = () => model.api.call("restart_kernel", { path: model.path, ...input });
  session.attempt(input.runAll ? writer.runAll(start) : start());
}

export function answer(session: Session, input: string): void {
  const { api, path, cells, kernel } = session.model;
  session.typeAhead.expect(cells, session.model.cell(kernel.prompt?.cellId));
  session.attempt(api.call("wait_for_run", { path, input, timeoutSeconds: 0 }));
}

/** Two versions of code in one cell would both run, so "both" gives the person's a cell of its own. */
export function resolveClash(session: Session, cell: Cell, choice: Choice): void {
  const { model, writer, frame } = session;
  const cursor = frame.list?.show(cell)?.editor?.cursor;
  const own = choice === "both" ? cell.copy() : cell;
  if (own !== cell && !change(session, { place: { cells: [own], index: model.cells.indexOf(cell) + 1 } })) return;
  if (choice === "theirs") offerTypingBack(session, cell);
  if (choice === "both") cell.dropDraft();
  else cell.merge(choice);
  model.drafts.store();
  writer.flush();
  session.edit(own, own === cell ? undefined : cursor);
}

/** The typing may not have been saved, and then history could not bring it back after a slip of the hand. */
function offerTypingBack({ frame, model, text }: Session, cell: Cell): void {
  const draft = { ...cell.draft!, found: cell.found };
  const run = (): void => {
    dismiss();
    model.drafts.bringBack(cell, draft);
  };
  const dismiss = toast(frame, text.typingDropped, { action: { label: text.undo, run } });
}

/** For a notebook whose file was deleted while it was open. A file that has come back meanwhile is left alone. */
export function saveAgain(session: Session): void {
  session.attempt(writeBack(session), session.text.changeFailed);
}

async function writeBack({ model, frame, text }: Session): Promise<void> {
  const { api, path } = model;
  const outputs = model.cells.flatMap((cell) => cell.outputs);
  for (const output of outputs) {
    // A host that began after the file went never had its images, and the rest is still worth saving.
    await fetchOutput(api, output).catch((error) => {
      if (error.code !== "not_found") throw error;
    });
  }
  await api.call("upload_file", { path, base64: await base64Of(new Blob([fileOf(model)])) });
  const lost = outputs.filter((output) => !atHand(output)).length;
  if (lost > 0) toast(frame, text.imagesLost(lost), { kind: "warning" });
}
