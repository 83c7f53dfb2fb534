/// <reference lib="dom" />
/** Puts references, such as to a cell or its error, into the message that the person is writing. */
import { clip } from "../../../server/common/outputs/clip.ts";
import { fenced } from "../../../server/common/outputs/fence.ts";
import type { CellFacts } from "../../../ui/kit/context.ts";
import { nameOf } from "../../../ui/shell/paths.ts";
import { isOnServer } from "../address.ts";
import { type ComposerInput, type Reference, withServices } from "./dsh.ts";
import type { Page } from "./page.ts";
import type { Root } from "./routes.ts";
import { pluginText } from "./text.ts";

const SOURCE = "notebench";
/** The model can read the rest by the cell's id. */
const LONGEST_QUOTE = 4_000;

/** A reference holds its own text, so it is what the person saw. `objection` gives a reason not to send it. */
export function registerReferences({ ctx }: Page, name = SOURCE, objection?: () => string | undefined): void {
  function serialize(ref: string): Promise<string> {
    const reason = objection?.();
    return reason ? Promise.reject(new Error(reason)) : Promise.resolve(ref);
  }
  withServices(ctx, ["inputTriggers"], (scope) => {
    scope.effect(() =>
      scope.inputTriggers.registerSource({
        trigger: "@",
        name,
        candidates: () => Promise.resolve([]),
        onPick: () => undefined,
        codec: { clipboardText: (ref: string) => ref, serialize },
      })
    );
  });
}

export function shortened(text: string, limit: number): string {
  const { head, tail, omitted } = clip(text, limit);
  return omitted > 0 ? `${head}\n…\n${tail}` : text;
}

const quoted = (text: string): string => fenced(shortened(text, LONGEST_QUOTE));

export function composerOf({ ctx }: Page, sessionId: string | undefined): ComposerInput | undefined {
  const scope = sessionId && ctx.get("sessions")?.scope(sessionId);
  return scope ? ctx.get("conversation")?.input.for(scope) : undefined;
}

/** At the end of the draft. Where DSH takes no bubble, the text itself goes in. */
export function insertReference(page: Page, input: ComposerInput, reference: Omit<Reference, "clipboardText">): void {
  const { draft, draftRev, occurrences = [] } = input.state.getSnapshot();
  const insertAt = (end: number): boolean =>
    input.insertReference({ ...reference, clipboardText: reference.ref }, { start: end, end, draftRev });
  // Later versions count each reference in the draft as one character.
  const compactLength = occurrences.reduce((rest, { length }) => rest - length + 1, draft.length);
  const isInserted = page.ctx.get("inputTriggers") && (insertAt(draft.length) || insertAt(compactLength));
  if (!isInserted) input.setDraft(draft + reference.ref);
}

/** Gives false if there is no conversation to take it. */
export function sendToComposer(page: Page, sessionId: string | undefined, root: Root, cell: CellFacts): boolean {
  const input = composerOf(page, sessionId);
  if (!input) return false;
  const text = pluginText(page.language);
  // A relative path would name another workspace's notebook of the same name.
  const isOwn = page.rootOf(sessionId)?.key === root.key;
  const path = isOwn || isOnServer(cell.path) ? cell.path : `${root.path}/${cell.path}`;
  const parts = [text.cellIntro(path, cell.id ?? "?"), quoted(cell.source)];
  if (cell.error) parts.push(text.errorIntro, quoted(cell.error));
  const ref = `\n${parts.join("\n")}\n`;
  const label = (cell.error ? text.errorLabel : text.cellLabel)(nameOf(cell.path), cell.index + 1);
  insertReference(page, input, { source: SOURCE, ref, label });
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
