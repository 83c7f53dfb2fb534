/** Keeps a person's undo to what they can see. */
import { Failure } from "../common/failure.ts";
import { CANVASES } from "./folder.ts";
import type { BoardRecord } from "./history.ts";
import type { PendingChange } from "./pending_change.ts";

export class UndoScope {
  readonly #pending: PendingChange;
  /** The key of the canvas in view. */
  readonly #key: string;
  readonly #noteIds: ReadonlyMap<string, string>;

  constructor(pending: PendingChange, canvas: string) {
    this.#pending = pending;
    this.#key = pending.keyOfCanvas(pending.state.canvasName(canvas));
    this.#noteIds = new Map([...pending.state.notes.values()].map(({ path, id }) => [path, id]));
  }

  /** What was deleted counts too, since it cannot be brought into view first. So does a note in the library. */
  includes({ files }: BoardRecord): boolean {
    if (
      files.some(({ path, after }) =>
        path === this.#key || (after === null && !this.#pending.read(path) && path.startsWith(CANVASES))
      )
    ) {
      return true;
    }
    const edited = files.filter(({ path, before }) => before !== null && this.#noteIds.has(path));
    if (edited.length === 0) return !files.some(({ path }) => path.startsWith(CANVASES));
    return edited.map(({ path }) => this.#canvasesWith(path)).some((keys) =>
      keys.length === 0 || keys.includes(this.#key)
    );
  }

  /** Taking back the making of a note would also take it off the canvases that it has been put on since. */
  requireNoLossElsewhere({ entry, files }: BoardRecord): void {
    const own = new Set(files.map(({ path }) => path));
    const others = files.filter(({ before }) => before === null).flatMap(({ path }) => this.#canvasesWith(path));
    if (others.every((key) => key === this.#key || own.has(key))) return;
    throw new Failure(
      "revision_conflict",
      `Entry ${entry} was not undone: its note is on another canvas too. Undo again to go past it.`,
      {
        forPerson: {
          en: "That would delete a note that is on another canvas too, so it was kept. Undo again to go past it.",
          zh: "撤销会删除一条同时位于其他画布上的便签，因此未撤销。再次撤销可跳过它。",
        },
      },
    );
  }

  #canvasesWith(notePath: string): string[] {
    const id = this.#noteIds.get(notePath);
    return id === undefined ? [] : this.#pending.canvasesWith(id).map(({ name }) => this.#pending.keyOfCanvas(name));
  }
}
