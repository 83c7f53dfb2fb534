/// <reference lib="dom" />
import type { LitElement } from "lit";
import type { Desk } from "./desk.ts";
import { carriesFiles } from "./drop_zone.ts";

export const DRAGGED_NOTEBOOK = "application/x-notebench-path";

/** Lets an element's folders, which are marked `data-folder`, take dragged notebooks and uploads. */
export class FolderDrops {
  /** The folder under a drag that it can take. */
  target?: string;
  readonly #host: LitElement & { readonly desk: Desk };

  constructor(host: LitElement & { readonly desk: Desk }) {
    this.#host = host;
  }

  listenOn(root: HTMLElement): void {
    root.addEventListener("dragover", (event) => {
      this.#aimAt(this.#folderUnder(event));
      if (this.target !== undefined) event.preventDefault();
    });
    root.addEventListener("dragleave", () => this.#aimAt(undefined));
    root.addEventListener("drop", (event) => this.#onDrop(event));
  }

  #aimAt(folder: string | undefined): void {
    if (folder !== this.target) this.#host.requestUpdate();
    this.target = folder;
  }

  #folderUnder(event: DragEvent): string | undefined {
    const isWelcome = carriesFiles(event) || event.dataTransfer!.types.includes(DRAGGED_NOTEBOOK);
    if (!isWelcome || this.#host.desk.context.readOnly) return undefined;
    return (event.target as Element).closest<HTMLElement>("[data-folder]")?.dataset.folder;
  }

  #onDrop(event: DragEvent): void {
    const { desk } = this.#host;
    const folder = this.#folderUnder(event);
    this.#aimAt(undefined);
    if (folder === undefined) return;
    event.preventDefault();
    // What was dropped can be read only during the event.
    const [path, files] = [event.dataTransfer!.getData(DRAGGED_NOTEBOOK), [...event.dataTransfer!.files]];
    desk.act((actions) => path ? actions.moveNotebook(desk, path, folder) : actions.uploadFiles(desk, files, folder));
  }
}
