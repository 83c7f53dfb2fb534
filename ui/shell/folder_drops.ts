/// <reference lib="dom" />
import type { LitElement } from "lit";
import type { Desk } from "./desk.ts";
import { carriesFiles } from "./drop_zone.ts";

export const DRAGGED_FILE = "application/x-notebench-path";
export const DRAGGED_FOLDER = "application/x-notebench-folder";

/** Lets an element's folders, which are marked `data-folder`, take dragged entries and uploads. */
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
    const isWelcome = carriesFiles(event) ||
      [DRAGGED_FILE, DRAGGED_FOLDER].some((type) => event.dataTransfer!.types.includes(type));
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
    const [file, dragged] = [DRAGGED_FILE, DRAGGED_FOLDER].map((type) => event.dataTransfer!.getData(type));
    const uploads = [...event.dataTransfer!.files];
    desk.act(({ moveFile, moveFolder, uploadFiles }) =>
      file
        ? moveFile(desk, file, folder)
        : dragged
        ? moveFolder(desk, dragged, folder)
        : uploadFiles(desk, uploads, folder)
    );
  }
}
