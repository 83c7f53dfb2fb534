/// <reference lib="dom" />
import type { WayBack } from "../../../server/common/rewound.ts";
import "../common.ts";
import type { PanelContext } from "../context.ts";
import { showError, toast } from "../toast.ts";
import { rewindText } from "./rewind_text.ts";

/** After an undo of cells that had run, offers to take their variables back too. */
export function offerRewind(from: Element, { api, language }: PanelContext, path: string, way?: WayBack): void {
  if (!way) return;
  const text = rewindText(language);
  // History may be closed while the offer stands.
  const root = from.getRootNode();
  const anchor = root instanceof ShadowRoot ? root.host : from;
  const run = (): void => {
    dismiss();
    api.call("rewind_kernel", { path, checkpoint: way.checkpoint }).catch((error) =>
      showError(anchor, error, text.failed)
    );
  };
  const message = way.laterRuns > 0 ? `${text.variablesStay} ${text.laterRuns(way.laterRuns)}` : text.variablesStay;
  const dismiss = toast(anchor, message, { action: { label: text.rewindToo, run } });
}
