/// <reference lib="dom" />
/** Puts references, such as to a cell or a note, into the message that the person is writing. */
import type { CellFacts } from "../../../ui/kit/context.ts";
import { isOnServer } from "../address.ts";
import { type ComposerInput, contained, type Draft, withServices } from "./dsh.ts";
import type { Page } from "./page.ts";
import { type FoundReference, referencesIn, spellCell } from "./references.ts";
import type { Root } from "./routes.ts";
import { pluginText } from "./text.ts";

const LOOK_FOR_COMPOSER_MS = 100;

/** A reference holds its own text, so it is what the person saw. `objection` gives a reason not to send it. */
export function registerReferences({ ctx }: Page, name: string, objection?: () => string | undefined): void {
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

export function composerOf({ ctx }: Page, sessionId: string | undefined): ComposerInput | undefined {
  const scope = sessionId && ctx.get("sessions")?.scope(sessionId);
  return scope ? ctx.get("conversation")?.input.for(scope) : undefined;
}

/** Those that stand in the draft as text. Later versions spell a bubble out there too, which does not count. */
export function speltIn({ draft, occurrences = [] }: Draft, { language }: Page): FoundReference[] {
  const starts = [0, ...occurrences.map(({ offset, length }) => offset + length)];
  return starts.flatMap((start, at) =>
    referencesIn(draft.slice(start, occurrences[at]?.offset), language)
      .map((found) => ({ ...found, index: start + found.index }))
  );
}

/** Puts a bubble in the place of a part of the draft, and gives false if DSH does not take it. */
function putBubble(input: ComposerInput, { source, ref, label }: FoundReference, from: number, to = from): boolean {
  const { draft, draftRev, occurrences = [] } = input.state.getSnapshot();
  // The versions that spell a bubble out in the draft count it as one character in a span.
  const shift = occurrences
    .filter(({ offset, length, clipboardText }) =>
      offset < from && draft.slice(offset, offset + length) === clipboardText
    )
    .reduce((sum, { length }) => sum + length - 1, 0);
  const span = { start: from - shift, end: to - shift, draftRev };
  return input.insertReference({ source, ref, label, clipboardText: ref }, span);
}

/** At the end of the draft. Where DSH takes no bubble, the text itself goes in. */
export function insertReference(page: Page, input: ComposerInput, ref: string): void {
  const { draft } = input.state.getSnapshot();
  const [found] = referencesIn(ref, page.language);
  const isInserted = found && page.ctx.get("inputTriggers") && putBubble(input, { ...found, ref }, draft.length);
  if (!isInserted) input.setDraft(draft + ref);
}

/** DSH spells a bubble out when it is copied, and when it keeps a draft over a reload. This makes it one again. */
export function keepBubbles(page: Page): () => void {
  let followed: { input: ComposerInput; stop(): void } | undefined;
  function restoreIn(input: ComposerInput): void {
    for (const found of speltIn(input.state.getSnapshot(), page).reverse()) {
      putBubble(input, found, found.index, found.index + found.ref.length);
    }
  }
  function follow(): void {
    const input = contained(() => composerOf(page, page.sessionId));
    if (input === followed?.input) return;
    followed?.stop();
    // Not while DSH is still telling of the change.
    const restore = (): void => queueMicrotask(() => contained(() => restoreIn(input!)));
    followed = input && { input, stop: input.state.subscribe(restore) };
    if (input) restore();
  }
  page.addEventListener("change", follow);
  follow();
  return () => {
    page.removeEventListener("change", follow);
    followed?.stop();
  };
}

/** Gives false if there is no conversation to take it. */
export function sendToComposer(page: Page, sessionId: string | undefined, root: Root, cell: CellFacts): boolean {
  const input = composerOf(page, sessionId);
  if (!input) return false;
  // A relative path would name another workspace's notebook of the same name.
  const isOwn = page.rootOf(sessionId)?.key === root.key;
  const path = isOwn || isOnServer(cell.path) ? cell.path : `${root.path}/${cell.path}`;
  insertReference(page, input, spellCell({ ...cell, path }, page.language));
  return true;
}

/** An approval or a question of the agent's hides it, and so does the main panel of later versions. */
function shownComposer(): HTMLElement | undefined {
  const composer = document.querySelector<HTMLElement>("[data-composer-input], [data-composer-seat] textarea");
  return composer?.getClientRects().length ? composer : undefined;
}

function focusAtEnd(composer: HTMLElement): void {
  composer.focus();
  // DSH draws the new draft first.
  requestAnimationFrame(() => {
    if (composer instanceof HTMLTextAreaElement) composer.selectionStart = composer.value.length;
  });
}

let endLastStandIn: (() => void) | undefined;

/** A field that writes into the draft, until the composer is back. */
function standInForComposer(page: Page, sessionId: string | undefined): void {
  const input = composerOf(page, sessionId)!;
  const text = pluginText(page.language);
  let typed = "";
  function onInput(value: string): void {
    const { draft } = input.state.getSnapshot();
    input.setDraft(draft.slice(0, draft.length - (draft.endsWith(typed) ? typed.length : 0)) + value);
    typed = value;
  }
  const timer = setInterval(() => {
    const composer = shownComposer();
    const isGone = page.sessionId !== sessionId;
    if (!composer && !isGone) return;
    // Not if the person has gone back to the notebook.
    if (!isGone && document.activeElement?.matches("body, notebench-board-overlay")) focusAtEnd(composer!);
    end();
  }, LOOK_FOR_COMPOSER_MS);
  const field = { label: text.question, onInput };
  const { end } = page.notices.show({ words: text.composerHidden, field, onEnd: () => clearInterval(timer) });
  endLastStandIn = end;
}

/** What the person types next is their question, and must not go into the cell. */
export function focusComposer(page: Page, sessionId: string | undefined): void {
  endLastStandIn?.();
  const composer = shownComposer();
  if (composer) focusAtEnd(composer);
  else standInForComposer(page, sessionId);
}
