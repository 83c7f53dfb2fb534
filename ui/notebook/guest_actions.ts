/// <reference lib="dom" />
/** The buttons that an application which mounts the panel has added to cells. */
import { html, nothing } from "lit";
import type { ErrorOutput } from "../../server/common/notebook/format.ts";
import type { CellAction } from "../kit/context.ts";
import { icon } from "../kit/icon.ts";
import { showError } from "../kit/toast.ts";
import { keepFocus } from "./controls.ts";
import type { Cell } from "./model/cell.ts";
import type { Session } from "./session.ts";

const errorOf = ({ outputs }: Cell) => outputs.findLast((one): one is ErrorOutput => one?.output_type === "error");

async function perform(session: Session, cell: Cell, action: CellAction): Promise<void> {
  try {
    // A new cell has no id until it is saved, and whoever is told of it should find this text in the file.
    await session.writer.flush();
    const { path, cells } = session.model;
    const { id, type, text: source } = cell;
    // What an application takes from here may well go to a model.
    const { error } = id && errorOf(cell) ? await session.model.api.call("read_error", { path, cellId: id }) : {};
    await action.run({ path, id, index: cells.indexOf(cell), type, source, error });
  } catch (error) {
    showError(session.frame.list!, error);
  }
}

export function guestActions(session: Session, cell: Cell, on: CellAction["on"]): unknown {
  const actions = session.frame.context.cellActions?.filter((action) => action.on === on) ?? [];
  if (actions.length === 0 || (on === "error" && !errorOf(cell))) return nothing;
  const buttons = actions.map((action) =>
    html`
      <button class=${on === "cell" ? "icon-button" : ""} aria-label=${action.label} title=${action.label}
        @mousedown=${keepFocus} @click=${() => perform(session, cell, action)}>
        ${icon(action.icon, 14)}${on === "cell" ? nothing : action.label}
      </button>
    `
  );
  return on === "cell" ? buttons : html`<div class="error-actions">${buttons}</div>`;
}
