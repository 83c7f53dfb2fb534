/** Puts notes into the message that the person is writing, up to a limit. */
import type { Note } from "../../../../server/common/board/types.ts";
import { composerOf, insertReference, registerReferences, speltIn } from "../composer.ts";
import type { ComposerInput } from "../dsh.ts";
import type { Page } from "../page.ts";
import { SOURCES, spellNote } from "../references.ts";
import type { Root } from "../routes.ts";
import { pluginText } from "../text.ts";
import { boardText } from "./text.ts";

const MOST_CHARACTERS = 32_000;

function notesIn(page: Page, input: ComposerInput | undefined): string[] {
  const draft = input?.state.getSnapshot();
  const all = draft ? [...draft.occurrences ?? [], ...speltIn(draft, page)] : [];
  return all.filter(({ source }) => source === SOURCES.note).map(({ ref }) => ref);
}

function complaintAbout(refs: readonly string[], { language }: Page): string | undefined {
  const length = refs.reduce((sum, ref) => sum + ref.length, 0);
  return length > MOST_CHARACTERS ? boardText(language).tooLong(length, MOST_CHARACTERS) : undefined;
}

/** When a reference cannot be spelt out, DSH keeps the draft and shows why. */
export function registerNoteReferences(page: Page): void {
  registerReferences(page, SOURCES.note, () => complaintAbout(notesIn(page, composerOf(page, page.sessionId)), page));
}

export function sendNotes(page: Page, sessionId: string | undefined, root: Root, notes: readonly Note[]): void {
  const input = composerOf(page, sessionId);
  if (!input) throw new Error(pluginText(page.language).noConversation);
  // The agent's tools would not find the note of another workspace.
  const workspace = page.rootOf(sessionId)?.key === root.key ? undefined : root.path;
  const present = notesIn(page, input);
  const added = notes.map((note) => spellNote(note, workspace)).filter((ref) => !present.includes(ref));
  const complaint = complaintAbout([...present, ...added], page);
  // Without bubbles they would go in as plain text, which nothing holds back.
  if (complaint && !page.ctx.get("inputTriggers")) throw new Error(complaint);
  for (const ref of added) insertReference(page, input, ref);
  if (complaint) input.notify?.("error", complaint);
}
