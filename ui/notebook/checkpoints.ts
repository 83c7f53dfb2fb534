/// <reference lib="dom" />
/** Going back to a checkpoint: the list of them, and the notices of what came back. */
import { html, nothing } from "lit";
import type { Checkpoint, Restoration } from "../../server/common/rewound.ts";
import "../kit/common.ts";
import { showDialog } from "../kit/dialog.ts";
import { rewindText } from "../kit/notebook/rewind_text.ts";
import { describeMoment, listed, outcomeLines, type Wording } from "../kit/notebook/rewind_words.ts";
import { recall, remember } from "../kit/storage.ts";
import { timeAgo } from "../kit/time.ts";
import { isAgent } from "./model/cell.ts";
import type { Notice } from "./notices.ts";
import type { Session } from "./session.ts";

const ROW_STYLE = "display: grid; grid-template-columns: minmax(0, 1fr) auto; gap: 0 12px; justify-content: stretch; " +
  "width: 100%; height: auto; padding: 6px 8px; text-align: start";
const ASIDE_STYLE = "color: var(--nb-muted); font-size: 12px; overflow: hidden; text-overflow: ellipsis";

const textOf = ({ frame }: Session) => rewindText(frame.context.language);

/** Cells are numbered as of now, since they may have moved. */
function wordingOf({ frame, model }: Session): Wording {
  return {
    language: frame.context.language,
    numberOf: (cellId) => model.cells.findIndex(({ id }) => id === cellId) + 1,
  };
}

/** What comes of it, a failure included, arrives with the kernel's state, as it does for anyone else's rewind. */
export function rewindTo(session: Session, target: { before?: string; checkpoint?: number }): void {
  const { api, path } = session.model;
  session.attempt(api.call("rewind_kernel", { path, ...target }), textOf(session).failed);
}

export async function pickCheckpoint(session: Session): Promise<void> {
  const { frame, model } = session;
  const [text, { language }] = [textOf(session), frame.context];
  const { checkpoints, limit } = await model.api.call("list_checkpoints", { path: model.path });
  const checkpoint = await showDialog<number>(frame, { heading: text.heading, width: 480 }, (finish) => {
    const row = (one: Checkpoint, at: number): unknown => {
      const { id, time, code, cellId, lacks } = one;
      const moment = describeMoment(wordingOf(session), one);
      const [firstLine] = (code ?? model.cell(cellId)?.firstLine ?? "").trim().split("\n");
      return html`
        <button class="quiet" style=${ROW_STYLE} ?autofocus=${at === 0} @click=${() => finish(id)}>
          <b>${moment[0].toUpperCase()}${moment.slice(1)}</b>
          <time style=${ASIDE_STYLE} datetime=${time} title=${new Date(time).toLocaleString(language)}>
            ${timeAgo(time, language)}
          </time>
          <code style="${ASIDE_STYLE}; grid-column: span 2; white-space: nowrap">${firstLine}</code>
          ${lacks ? html`<span style="white-space: normal">${text.lacks(listed(language, lacks))}</span>` : nothing}
        </button>
      `;
    };
    const about = limit === "none kept" ? "" : checkpoints.length > 0 ? text.about : text.empty;
    return html`<p style="margin: 0 0 8px">${about} ${limit && text[limit]}</p>${checkpoints.map(row)}`;
  });
  if (checkpoint !== undefined) rewindTo(session, { checkpoint });
}

function restorationNotice(session: Session, { by, outcome }: Restoration): Notice {
  const text = textOf(session);
  if (typeof outcome === "string") return { kind: "warning", message: text.notResumed, failure: { message: outcome } };
  const { to, saved, lost, undo } = outcome;
  const moment = describeMoment(wordingOf(session), to);
  const reasons = lost.map(({ name, reason }) => `${name}: ${reason}`).join("\n");
  return {
    kind: lost.length > 0 ? "warning" : "info",
    message: by === undefined
      ? text.resumed(timeAgo(saved!.time, session.frame.context.language))
      : isAgent(by)
      ? text.rewoundBy(moment, by)
      : text.rewound(moment),
    lines: outcomeLines(wordingOf(session), outcome),
    failure: reasons ? { message: reasons } : undefined,
    action: rewindAction(session, text.undo, undo),
  };
}

function rewindAction(session: Session, label: string, checkpoint: number | undefined): Notice["action"] {
  return checkpoint === undefined || session.readOnly
    ? undefined
    : { label, run: () => rewindTo(session, { checkpoint }) };
}

/** One that has been dismissed stays so through a reload, since the host goes on reporting it. */
export function rewindNotices(session: Session): Notice[] {
  const [text, { path, kernel: { rescued, restoration } }] = [textOf(session), session.model];
  const unlessDismissed = (topic: string, time: string, notice: Notice): Notice[] => {
    const key = `dismissed:${topic}:${path}`;
    return recall(key) === time ? [] : [{ ...notice, id: `${topic} ${time}`, onDismiss: () => remember(key, time) }];
  };
  // After a resume that failed in part, the saved state is offered for another try, which its own notice covers.
  const offer = rescued?.kind === "crash" && unlessDismissed("rescue", rescued.time, {
    kind: "warning",
    message: text.rescued(describeMoment(wordingOf(session), rescued)),
    action: rewindAction(session, text.rewind, rescued.id),
  });
  const told = restoration && unlessDismissed("restoration", restoration.time, restorationNotice(session, restoration));
  return [...offer || [], ...told ?? []];
}
