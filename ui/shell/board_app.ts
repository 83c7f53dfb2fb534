/// <reference lib="dom" />
import { html } from "lit";
import { showError } from "../kit/toast.ts";
import { Shell } from "./shell.ts";

/** The board alone, for an application that gives it a tab of its own. */
export class BoardApp extends Shell {
  /** It holds no notebooks, so only the application can open one. */
  override async open(path: string, { cellId }: { cellId?: string } = {}): Promise<void> {
    await this.embedding.onOpenCell?.(path, cellId);
  }

  override showBoard(noteId?: string): Promise<void> {
    return this.enterBoard(noteId);
  }

  override async flushAll(): Promise<void> {
    await this.board?.flush();
  }

  override showPalette(): void {
    const commands = (this.board?.commands ?? []).map((command) => ({ ...command, place: "" }));
    import("./actions.ts").then(({ showPalette }) => showPalette(this, commands)).catch((error) =>
      showError(this, error)
    );
  }

  override render(): unknown {
    return html`
      <div class="frame">
        <div class="work">${this.renderBanner()}<div class="stage">${this.renderBoard(true)}</div></div>
        ${this.overlay}
      </div>
    `;
  }
}

customElements.define("nb-board-app", BoardApp);
