/// <reference lib="dom" />
/** The notebook beside a git revision or another notebook, and the merge of a file that git left in conflict. */
import type { Compared } from "../../../server/operations/versions.ts";
import { prompt } from "../../kit/dialog.ts";
import { reloader } from "../../kit/reloader.ts";
import { describeError, toast } from "../../kit/toast.ts";
import type { Session } from "../session.ts";
import type { Comparison } from "./comparison.ts";
import { reviewText } from "./text.ts";
import { toggleComparison } from "./view.ts";

const RELOAD_GAP_MS = 1_000;
const MOST_PLACES = 12;

async function fetchCompared({ model }: Session, against: string): Promise<Compared> {
  return await model.api.call("notebook_history", { path: model.path, against }) as Compared;
}

/** Stands in for the review of agents' work until it is closed, and follows the notebook meanwhile. */
class OtherVersion implements Comparison {
  isOpen = false;
  readonly #session: Session;
  readonly #displaced: Comparison;
  readonly #stopListening: () => void;
  #compared: Compared;
  #failure?: unknown;

  constructor(session: Session, compared: Compared) {
    const { model, frame } = session;
    this.#session = session;
    this.#displaced = session.comparison;
    this.#compared = compared;
    const reload = reloader(frame, RELOAD_GAP_MS, () => this.#reload());
    let { version } = model;
    this.#stopListening = model.listen(() => version !== (version = model.version) && void reload());
  }

  get against(): string {
    return this.#compared.against;
  }

  get diffs(): Compared["cells"] {
    return this.#failure ? [] : this.#compared.cells;
  }

  get title(): string {
    const { language } = this.#session.frame.context;
    if (this.#failure) return describeError(this.#failure, language).message;
    const text = reviewText(language);
    const cells = text.differFrom(this.against, this.diffs.length);
    return this.#compared.metadata ? `${cells} · ${text.notebookMetadata}` : cells;
  }

  remark(): string {
    return "";
  }

  close(): void {
    this.#stopListening();
    this.#session.comparison = this.#displaced;
    this.#session.model.notify();
  }

  async #reload(): Promise<void> {
    try {
      this.#compared = await fetchCompared(this.#session, this.against);
      this.#failure = undefined;
    } catch (error) {
      this.#failure = error;
    }
    this.#session.model.notify();
  }
}

export async function askToCompare(session: Session): Promise<void> {
  const text = reviewText(session.frame.context.language);
  let compared: Compared;
  const answer = await prompt(session.frame, {
    title: text.compareWith,
    label: text.revisionOrNotebook,
    value: session.comparison instanceof OtherVersion ? session.comparison.against : "HEAD",
    confirmLabel: text.compare,
    async submit(against) {
      await session.writer.flush();
      compared = await fetchCompared(session, against);
    },
  });
  if (answer === undefined) return;
  session.comparison.close?.();
  session.comparison = new OtherVersion(session, compared!);
  toggleComparison(session);
}

export async function mergeByCell(session: Session): Promise<void> {
  const { model, frame } = session;
  const text = reviewText(frame.context.language);
  const { merged } = await model.api.call("manage_notebook", { path: model.path, action: "merge" });
  const { conflicts, summary } = merged!;
  if (conflicts.length === 0) return void toast(frame, text.merged);
  const places = [
    ...new Set(conflicts.map(({ index }) => index === undefined ? text.metadataHeading : text.cell(index + 1))),
  ];
  if (places.length > MOST_PLACES) places.push(text.otherPlaces(places.splice(MOST_PLACES - 1).length));
  // As an error it stays until it is dismissed, so that it can be worked through.
  toast(frame, text.conflictsIn(places.join(", ")), { kind: "error", detail: summary });
  session.reveal(conflicts.flatMap(({ cellId }) => cellId ?? []));
}
