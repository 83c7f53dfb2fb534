/// <reference lib="dom" />
/** Puts a cell, or its error, into the message that the person is writing. */
import { clip } from "../../../../server/present/outputs/clip.ts";
import { fenced } from "../../../../server/present/outputs/fence.ts";
import type { CellFacts } from "../../../kit/context.ts";
import { nameOf } from "../../../shell/paths.ts";
import { withServices } from "./dsh.ts";
import type { Page } from "./page.ts";
import type { Root } from "./routes.ts";
import { pluginText } from "./text.ts";

const SOURCE = "notebench";
/** The model can read the rest by the cell's id. */
const LONGEST_QUOTE = 4_000;

/** A reference holds its own text, so it is what the person saw, and sending it cannot fail. */
export function registerReferences({ ctx }: Page): void {
  withServices(ctx, ["inputTriggers"], (scope) => {
    scope.effect(() =>
      scope.inputTriggers.registerSource({
        trigger: "@",
        name: SOURCE,
        candidates: () => Promise.resolve([]),
        onPick: () => undefined,
        codec: { clipboardText: (ref: string) => ref, serialize: (ref: string) => Promise.resolve(ref) },
      })
    );
  });
}

function quoted(text: string): string {
  const { head, tail, omitted } = clip(text, LONGEST_QUOTE);
  return fenced(omitted > 0 ? `${head}\n…\n${tail}` : text);
}

/** Gives false if there is no conversation to take it. */
export function sendToComposer(page: Page, sessionId: string | undefined, root: Root, cell: CellFacts): boolean {
  const scope = sessionId && page.ctx.get("sessions")?.scope(sessionId);
  const input = scope ? page.ctx.get("conversation")?.input.for(scope) : undefined;
  if (!input) return false;
  const text = pluginText(page.language);
  // A relative path would name another workspace's notebook of the same name.
  const path = page.rootOf(sessionId)?.key === root.key ? cell.path : `${root.path}/${cell.path}`;
  const parts = [text.cellIntro(path, cell.id ?? "?"), quoted(cell.source)];
  if (cell.error) parts.push(text.errorIntro, quoted(cell.error));
  const ref = `\n${parts.join("\n")}\n`;
  const label = (cell.error ? text.errorLabel : text.cellLabel)(nameOf(cell.path), cell.index + 1);

  const { draft, draftRev, occurrences = [] } = input.state.getSnapshot();
  const insertAt = (end: number): boolean =>
    input.insertReference({ source: SOURCE, ref, label, clipboardText: ref }, { start: end, end, draftRev });
  // Later versions count each reference in the draft as one character.
  const compactLength = occurrences.reduce((rest, { length }) => rest - length + 1, draft.length);
  const isInserted = page.ctx.get("inputTriggers") && (insertAt(draft.length) || insertAt(compactLength));
  if (!isInserted) input.setDraft(draft + ref);
  return true;
}

/** What the person types next is their question, and must not go into the cell. */
export function focusComposer(): void {
  const composer = document.querySelector<HTMLElement>("[data-composer-input], [data-composer-seat] textarea");
  // DSH draws the new draft first.
  requestAnimationFrame(() => {
    composer?.focus();
    if (composer instanceof HTMLTextAreaElement) composer.selectionStart = composer.value.length;
  });
}
