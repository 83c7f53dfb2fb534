/** Makes a note of a passage of the conversation, as it is or distilled. */
import type { BoardSettings, NoteChanged } from "../../../../server/common/board/types.ts";
import { oneLine } from "../../../../server/common/outputs/clip.ts";
import { fenced } from "../../../../server/common/outputs/fence.ts";
import type { Page } from "../page.ts";
import { callApi, distil, type Root } from "../routes.ts";
import { pluginText } from "../text.ts";
import type { Passage } from "./passage.ts";
import { asMarkdown } from "./selection_markdown.ts";
import { boardText } from "./text.ts";

const SAVED_NOTICE_MS = 8_000;

export interface Capture {
  readonly passage: Passage;
  readonly root: Root;
  readonly settings: BoardSettings;
}

const settingsOf = (root: Root): Promise<BoardSettings> => callApi(root.key, "board_settings", {});

/** Gives nothing where the person has turned the toolbar off, or there is no board to save to. */
export async function prepareCapture(page: Page, passage: Passage): Promise<Capture | undefined> {
  const { sessionId } = passage.source;
  if (!page.rootOf(sessionId)) await page.refresh();
  const root = page.rootOf(sessionId);
  if (!root) return undefined;
  const settings = await settingsOf(root);
  return settings.captureToolbar ? { passage, root, settings } : undefined;
}

/** A failure keeps the passage at hand, since the selection has gone by then. */
export async function keep(page: Page, capture: Capture, how: "save" | "distil"): Promise<void> {
  const { passage, root, settings } = capture;
  const text = boardText(page.language);
  const { sessionId } = passage.source;
  const source = {
    ...passage.source,
    label: page.ctx.get("sessions")?.list.getSnapshot().byId[sessionId]?.displayTitle,
  };
  const wanted = new AbortController();
  const waiting = how === "distil"
    ? page.notices.show({ words: text.distilling, endLabel: text.cancel, onEnd: () => wanted.abort() })
    : undefined;
  try {
    const body = await asMarkdown(passage.copy) || fenced(passage.copy.text);
    const title = oneLine(/\S.*/.exec(passage.copy.text)![0], 60);
    const content = how === "distil" ? await distil(body, settings, wanted.signal) : { title, body };
    const { note } = await callApi<NoteChanged>(root.key, "board_new_note", { ...content, source });
    const open = () => page.showBoard({ rootKey: root.key, noteId: note.id });
    // After a slow model, the person may be in another conversation, and is left there.
    if (settings.afterCapture === "open" && page.sessionId === sessionId) return void open();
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
