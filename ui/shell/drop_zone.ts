/// <reference lib="dom" />
import { html, nothing, type ReactiveControllerHost } from "lit";
import { type Desk, folderName } from "./desk.ts";
import { shellText } from "./text.ts";

export function carriesFiles(event: DragEvent): boolean {
  return event.dataTransfer?.types.includes("Files") ?? false;
}

/** Uploads files that are dropped anywhere on the app. */
export class DropZone {
  readonly #desk: Desk & ReactiveControllerHost;
  #isDropping = false;

  /** Heard before an editor under the pointer, which would paste the file's text though the hint promised an upload. */
  readonly onDrop = {
    capture: true,
    handleEvent: (event: DragEvent): void => {
      if (!this.#isDropping) return;
      this.onLeave();
      event.preventDefault();
      event.stopPropagation();
      const files = [...event.dataTransfer!.files];
      this.#desk.act(({ uploadFiles }) => uploadFiles(this.#desk, files));
    },
  };

  /** Files are caught even when read-only, or the browser would leave the page to show them. */
  readonly onOver = (event: DragEvent): void => {
    const isOurs = carriesFiles(event) && !event.defaultPrevented;
    this.#set(isOurs && !this.#desk.context.readOnly);
    if (!isOurs) return;
    event.preventDefault();
    event.dataTransfer!.dropEffect = this.#isDropping ? "copy" : "none";
  };

  readonly onLeave = (): void => this.#set(false);

  constructor(desk: Desk & ReactiveControllerHost) {
    this.#desk = desk;
  }

  hint(): unknown {
    if (!this.#isDropping) return nothing;
    const { context, folder } = this.#desk;
    return html`<div class="drop-hint">${shellText(context.language).dropToUpload(folderName(context, folder))}</div>`;
  }

  #set(isDropping: boolean): void {
    if (isDropping !== this.#isDropping) this.#desk.requestUpdate();
    this.#isDropping = isDropping;
  }
}
