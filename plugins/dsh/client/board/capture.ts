/** Makes a note of a passage of the conversation, as it is or distilled. */
import type { BoardSettings, NoteChanged } from "../../../../server/common/board/types.ts";
import { oneLine } from "../../../../server/common/outputs/clip.ts";
import { fenced } from "../../../../server/common/outputs/fence.ts";
import { shortened } from "../composer.ts";
import type { Page } from "../page.ts";
import { callApi, distil, type Root } from "../routes.ts";
import { pluginText } from "../text.ts";
import type { Passage } from "./chat.ts";
import { asMarkdown } from "./selection_markdown.ts";
import { boardText } from "./text.ts";

/** A note's source quotes this much. Both ends are kept, and they find the passage again. */
const LONGEST_QUOTE = 8_000;
const SAVED_NOTICE_MS = 8_000;

export interface Capture {
  readonly passage: Passage;
  readonly root: Root;
  readonly settings: BoardSettings;
}

const settingsOf = (root: Root): Promise<BoardSettings> => callApi(root.key, "board_settings", {});

/** Gives nothing where the person has turned the toolbar off, or there is no board to save to. */
export async function prepareCapture(page: Page, passage: Passage): Promise<Capture | undefined> {
  if (!page.rootOf(passage.sessionId)) await page.refresh();
  const root = page.rootOf(passage.sessionId);
  if (!root) return undefined;
  const settings = await settingsOf(root);
  return settings.captureToolbar ? { passage, root, settings } : undefined;
}

function sourceOf(page: Page, { sessionId, seq, text }: Passage): object {
  const label = page.ctx.get("sessions")?.list.getSnapshot().byId[sessionId]?.displayTitle;
  return { sessionId, seq, label, text: shortened(text, LONGEST_QUOTE) };
}

/** A failure keeps the passage at hand, since the selection has gone by then. */
export async function keep(page: Page, capture: Capture, how: "save" | "distil"): Promise<void> {
  const { passage, root, settings } = capture;
  const text = boardText(page.language);
  const source = sourceOf(page, passage);
  const wanted = new AbortController();
  const waiting = how === "distil"
    ? page.notices.show({ words: text.distilling, endLabel: text.cancel, onEnd: () => wanted.abort() })
    : undefined;
  try {
    const content = how === "distil" ? await distil(passage.text, settings, wanted.signal) : {
      title: oneLine(/\S.*/.exec(passage.text)![0], 60),
      body: await asMarkdown(passage.copy) || fenced(passage.text),
    };
    const { note } = await callApi<NoteChanged>(root.key, "board_new_note", { ...content, source });
    const open = () => page.showBoard({ rootKey: root.key, noteId: note.id });
    // After a slow model, the person may be in another conversation, and is left there.
    if (settings.afterCapture === "open" && page.sessionId === passage.sessionId) return void open();
    const actions = [{ label: text.openNote, run: open }];
    page.notices.show({ words: text.saved(note.title), actions, lastsMs: SAVED_NOTICE_MS });
  } catch (error) {
    if (wanted.signal.aborted) return;
    // The settings may have been mended meanwhile.
    const again = async () => keep(page, { ...capture, settings: await settingsOf(root).catch(() => settings) }, how);
    const retry = { label: pluginText(page.language).retry, run: again };
    const plain = how === "distil" ? [{ label: text.saveAsItIs, run: () => keep(page, capture, "save") }] : [];
    page.notices.show({ words: text.notSaved((error as Error).message), isFailure: true, actions: [retry, ...plain] });
  } finally {
    waiting?.end();
  }
}
