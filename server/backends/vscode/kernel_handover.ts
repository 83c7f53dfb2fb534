/** VS Code closes a notebook and opens another when the person renames it or first saves it. Its variables go along. */
import { delay } from "../../common/delay.ts";
import { ifExists } from "../../files/stat.ts";
import type { LiveNotebook } from "../../live/live_notebook.ts";
import type { OpenNotebook } from "./open_notebook.ts";
import { OWN_CONTROLLER } from "../../common/vscode/protocol.ts";

/** How far apart the closing of an untitled notebook and the opening of its file may be. */
const SAVE_AS_MS = 15_000;
const LOOK_AGAIN_MS = 50;

/** Another extension's kernel is that extension's to keep. */
function hasVariables({ slot }: LiveNotebook): boolean {
  return !slot.isUnused && !slot.kernel?.sharedWith;
}

export async function passKernel(from: LiveNotebook, to: LiveNotebook): Promise<void> {
  if (!hasVariables(from) || !to.slot.isUnused || from.queue.active.length > 0 || to.queue.active.length > 0) return;
  await to.slot.takeOver(from.slot);
}

/** Nothing names the file that an untitled notebook became, so it is known by its code and by being new. */
export async function endUntitled(live: LiveNotebook, open: () => Iterable<OpenNotebook>): Promise<void> {
  const closedAt = Date.now();
  const sources = new Set(live.sync.known?.cells.map(({ source }) => source).filter((source) => source.trim()));
  const isSavedCopy = ({ tab, live: { sync } }: OpenNotebook): boolean =>
    tab.state.file !== undefined && tab.openedAt > closedAt - SAVE_AS_MS &&
    sync.known?.cells.some(({ source }) => sources.has(source)) === true &&
    // Many a notebook has the same imports.
    Number(ifExists(() => Deno.statSync(tab.state.file!))?.mtime) > closedAt - SAVE_AS_MS;
  while (hasVariables(live) && live.queue.active.length === 0 && Date.now() < closedAt + SAVE_AS_MS) {
    const saved = [...open()].find(isSavedCopy);
    if (saved) {
      await passKernel(live, saved.live);
      saved.tab.tell("select", { id: OWN_CONTROLLER });
      break;
    }
    await delay(LOOK_AGAIN_MS);
  }
  await live.stopKernel("was shut down when its untitled notebook was closed");
}
