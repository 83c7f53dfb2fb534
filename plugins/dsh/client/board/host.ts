/** What the board can ask of DSH. */
import type { BoardHost } from "../../../../ui/board/host.ts";
import { focusComposer } from "../composer.ts";
import type { Page } from "../page.ts";
import { distil, fetchModels, type Root } from "../routes.ts";
import { openConversation } from "./jump.ts";
import { sendNotes } from "./references.ts";
import { boardText } from "./text.ts";

/** The place that holds a board. */
export interface Seat {
  readonly sessionId?: string;
  readonly root: Root;
  readonly tab?: string;
}

/** `uncover` is called when the conversation has to be in sight. */
export function boardHost(page: Page, seat: () => Seat, uncover: () => void): BoardHost {
  return {
    async openConversation(source) {
      const { sessionId, root, tab } = seat();
      const opened = openConversation(page, source, { sessionId, rootKey: root.key, tab });
      uncover();
      await opened;
    },
    sendToComposer(notes) {
      const { sessionId, root } = seat();
      sendNotes(page, sessionId, root, notes);
      uncover();
      focusComposer(page, sessionId);
    },
    listModels: fetchModels,
    testDistil: (settings) => distil(boardText(page.language).sample, settings),
  };
}
