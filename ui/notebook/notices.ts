/// <reference lib="dom" />
/** What the person has to know about the notebook as a whole, shown above its cells. */
import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { Info, TriangleAlert, X } from "lucide";
import type { FailureData } from "../../server/common/failure.ts";
import { oncePerGesture } from "../kit/clicks.ts";
import { HAS_MARKERS } from "../../server/common/versions/markers.ts";
import { icon, iconButton } from "../kit/icon.ts";
import { describeError, errorDetail } from "../kit/toast.ts";
import { insert, saveAgain } from "./actions.ts";
import { inputPrompt } from "./cell_parts.ts";
import { Later } from "./later.ts";
import { Cell } from "./model/cell.ts";
import { plainText } from "./model/line_ends.ts";
import type { StoredText } from "./model/whereabouts.ts";
import type { Session } from "./session.ts";

export interface Notice {
  readonly kind: "info" | "warning" | "error";
  readonly message: string;
  readonly detail?: string;
  /** In place of `detail`. Its own message is worded for an agent, and is only shown folded away. */
  readonly failure?: Partial<FailureData>;
  /** Sentences under the message, in the person's language. */
  readonly lines?: readonly string[];
  /** Tells it from others of the same words. */
  readonly id?: string;
  readonly onDismiss?: () => void;
  readonly action?: { readonly label: string; readonly run: () => unknown };
}

const keyOf = ({ id, message, detail, failure }: Notice): string => id ?? `${message}\n${detail ?? failure?.message}`;

const checkpoints = new Later(() => import("./checkpoints.ts"));

export class Notices {
  /** What the host found amiss in the file when it was opened. */
  warnings: readonly string[] = [];
  #dismissed = new Set<string>();

  render(session: Session): unknown {
    const { model } = session;
    const notices = this.#collect(session);
    // What has been dismissed is shown again if it goes away and comes back.
    this.#dismissed = new Set(notices.map(keyOf).filter((key) => this.#dismissed.has(key)));
    const { prompt } = model.kernel;
    return html`
      <div class="notices">
        ${notices.filter((notice) => !this.#dismissed.has(keyOf(notice))).map((notice) =>
          this.#notice(session, notice)
        )}
        ${model.drafts.strays.map((draft) => stray(session, draft))}
        ${prompt && !model.cell(prompt.cellId) ? inputPrompt(session) : nothing}
      </div>
    `;
  }

  #collect(session: Session): Notice[] {
    const { model, writer, text, frame } = session;
    const { problem, unsaved, kernel } = model;
    const notices: Notice[] = [];
    const add = (kind: Notice["kind"], message: string, detail?: string) => notices.push({ kind, message, detail });
    const addFailure = (message: string, failure: Partial<FailureData>): void => {
      const why = failure.forPerson?.[frame.context.language];
      notices.push({ kind: "error", message: why ? `${message} ${why}` : message, failure });
    };
    // The host has these sentences only in English, so a page in another language folds them away.
    const addExplained = (kind: Notice["kind"], message: string, detail?: string) =>
      frame.context.language === "en" || !detail
        ? add(kind, message, detail)
        : notices.push({ kind, message, failure: { message: detail } });
    for (const warning of this.warnings) addExplained("warning", text.fileHasFaults, warning);
    if (model.lacksServer) add("error", text.serverNotConnected);
    else if (problem?.code.startsWith("server_")) addFailure(text.serverFailed, problem);
    else if (problem?.code === "not_found") {
      const canSave = model.cells.length > 0 && !session.readOnly;
      const action = canSave ? { label: text.saveAgain, run: () => saveAgain(session) } : undefined;
      notices.push({ kind: "error", message: text.fileIsGone, action });
    } else if (problem?.code === "invalid_notebook" && problem.message.includes(HAS_MARKERS)) {
      const run = (): void =>
        session.attempt(import("./review/other_version.ts").then((it) => it.mergeByCell(session)));
      const action = session.readOnly ? undefined : { label: text.mergeByCell, run };
      notices.push({ kind: "error", message: text.fileInConflict, action });
    } else if (problem) addFailure(text.fileUnreadable, problem);
    if (unsaved) addFailure(text.outputsUnsaved, { message: unsaved });
    if (model.secrets.length > 0) {
      const detail = [...new Set(model.secrets.flatMap(({ names }) => names))].join(", ");
      const show = (): void => {
        const cell = model.cell(model.secrets[0].cellId);
        if (cell) session.command(cell);
      };
      notices.push({
        kind: "warning",
        message: text.holdsSecret,
        detail,
        action: { label: text.goToSecret, run: show },
      });
    }
    if (writer.failure && writer.saving === "unsaved" && model.api.connection === "online" && !problem) {
      const { message } = describeError(writer.failure, frame.context.language);
      notices.push({ kind: "warning", message: `${text.typingUnsaved} ${message}`, failure: writer.failure });
    }
    if (!model.drafts.areSafe && writer.saving !== "saving") add("error", text.draftsUnsafe);
    if (kernel.failure) addFailure(text.kernelFailed, { message: kernel.failure, forPerson: kernel.failureForPerson });
    else if (kernel.state === "dead" && !kernel.rescued) {
      addExplained("error", text.kernelDied, kernel.lastExit && `The kernel ${kernel.lastExit}.`);
    }
    // First, since the last words of a kernel that crashed can fill all the room.
    if (kernel.rescued || kernel.restoration) {
      notices.unshift(...checkpoints.for(session)?.rewindNotices(session) ?? []);
    }
    if (kernel.missing) {
      const run = (): void =>
        session.attempt(model.api.call("manage_notebook", { path: model.path, action: "fix_kernel" }));
      const action = session.readOnly ? undefined : { label: text.fixKernel, run };
      notices.push({ kind: "warning", message: text.kernelIsMissing, detail: kernel.missing, action });
    }
    notices.push(...session.problems?.notices() ?? []);
    const { isOn, text: early } = session.typeAhead;
    if (isOn && early) add("info", text.typingAhead);
    if (kernel.state === "starting" && kernel.progress) addExplained("info", text.preparingKernel, kernel.progress);
    return notices;
  }

  #notice(session: Session, notice: Notice): unknown {
    const { kind, message, detail, failure, action, lines, onDismiss } = notice;
    const more = failure
      ? errorDetail(failure, session.frame.context.language)
      : detail && html`<div class="detail" lang="en">${detail}</div>`;
    // Either button goes with the notice, and would take the keyboard along.
    const leave = (): void => session.frame.list?.focus({ preventScroll: true });
    const act = (): void => {
      leave();
      action!.run();
    };
    const dismiss = (): void => {
      this.#dismissed.add(keyOf(notice));
      onDismiss?.();
      leave();
      session.model.notify();
    };
    return html`
      <div class="notice ${kind}" role=${kind === "info" ? "status" : "alert"}>
        ${icon(kind === "info" ? Info : TriangleAlert)}
        <div class="words">${message}${lines?.map((line) => html`<div>${line}</div>`)}${more}</div>
        ${action ? html`<button @click=${oncePerGesture(act)}>${action.label}</button>` : nothing}
        ${iconButton(session.text.dismiss, X, dismiss)}
      </div>
    `;
  }
}

function stray(session: Session, draft: StoredText): unknown {
  const { model, text } = session;
  const field = (event: Event) => (event.target as Element).closest(".stray")!.querySelector("textarea")!;
  const restore = (event: Event): void => {
    const cell = new Cell(draft.type, field(event).value);
    if (insert(session, Math.min(draft.index, model.cells.length), "edit", cell)) model.drafts.forgetStray(draft);
  };
  const discard = (): void => {
    model.drafts.forgetStray(draft);
    session.command();
  };
  return html`
    <div class="notice warning stray">
      ${icon(TriangleAlert)}
      <div class="words">
        <span role="alert">${text.cellIsGone}</span>
        <textarea class="other-text" rows="3" spellcheck="false" aria-label=${text.yourText} .value=${live(
          plainText(draft.text),
        )}
          @input=${(event: Event) => model.drafts.retypeStray(draft, field(event).value)}></textarea>
        <div class="choices">
          <button class="primary" ?disabled=${session.readOnly} @click=${restore}>${text.restoreCell}</button>
          <button @click=${discard}>${text.discard}</button>
        </div>
      </div>
    </div>
  `;
}
