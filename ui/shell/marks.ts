/** The small signs beside a file's name. Each differs in shape as well as in colour. */
import { css, html, nothing } from "lit";
import { CloudOff, File, type IconNode, Image, NotebookText, Pencil, Table, TriangleAlert } from "lucide";
import { fileKindOf } from "../../server/common/file_kind.ts";
import type { KernelUpdate } from "../../server/doors/http/events.ts";
import type { Language } from "../kit/context.ts";
import { icon } from "../kit/icon.ts";
import { kernelMarkText, saveMarkText } from "./text.ts";

export type KernelState = KernelUpdate["state"];
export type SaveState = "saved" | "saving" | "unsaved" | "conflict";

const SAVE_ICONS = { saving: Pencil, unsaved: CloudOff, conflict: TriangleAlert };

const PICTURES = { notebook: NotebookText, image: Image, csv: Table, parquet: Table, text: File };

export function pictureOf(path: string): IconNode {
  return PICTURES[fileKindOf(path)];
}

export function isLive(kernel: KernelState | undefined): boolean {
  return kernel !== undefined && kernel !== "none" && kernel !== "dead";
}

export function kernelMark(state: KernelState | undefined, language: Language): unknown {
  if (!state || state === "none") return nothing;
  const name = kernelMarkText(language)[state];
  return html`<span class="kernel-mark" data-state=${state} role="img" aria-label=${name} title=${name}></span>`;
}

export function saveMark(state: SaveState, language: Language): unknown {
  if (state === "saved") return nothing;
  const name = saveMarkText(language)[state];
  const picture = icon(SAVE_ICONS[state], 13);
  return html`<span class="save-mark" data-state=${state} role="img" aria-label=${name} title=${name}>${picture}</span>`;
}

export const markStyles = css`
  .kernel-mark {
    visibility: var(--nb-kernel-marks, inherit);
    flex: none;
    width: 7px;
    height: 7px;
    margin: 2px;
    border-radius: 50%;
    background: var(--nb-success);
  }
  .kernel-mark:is([data-state="busy"], [data-state="starting"]) {
    width: 11px;
    height: 11px;
    margin: 0;
    border: 2px solid var(--nb-accent);
    border-top-color: transparent;
    background: none;
    animation: spin 1s linear infinite;
  }
  .kernel-mark[data-state="waiting for input"] {
    border-radius: 1px;
    background: var(--nb-warning);
    rotate: 45deg;
  }
  .kernel-mark[data-state="dead"] {
    border-radius: 1px;
    background: var(--nb-danger);
  }
  .save-mark {
    display: flex;
    color: var(--nb-muted);
  }
  .save-mark[data-state="unsaved"] {
    color: var(--nb-warning);
  }
  .save-mark[data-state="conflict"] {
    color: var(--nb-danger);
  }
  @keyframes spin {
    to {
      rotate: 1turn;
    }
  }
`;
