/// <reference lib="dom" />
/** The other places that hold the panel: the tabs beside Chat, and the main panel and file viewer of later versions. */
import { css, html } from "lit";
import { property } from "lit/decorators.js";
import { NotebookText } from "lucide";
import { icon } from "../../../ui/kit/icon.ts";
import { locate } from "./file_address.ts";
import { TABS, type Target } from "./page.ts";
import { dshStyles, SlotElement } from "./slot_element.ts";

export class MainView extends SlotElement {
  static override styles = css`
    :host {
      position: relative;
      display: block;
      flex: 1;
      height: 100%;
      min-height: 280px;
    }
    /* DSH's view area grows with what it holds, and the panel has to scroll inside it. */
    notebench-panel {
      position: absolute;
      inset: 0;
    }
  `;

  /** One panel in sight is enough. */
  override firstUpdated(): void {
    this.page.update({ dock: undefined });
  }

  override render(): unknown {
    return html`<notebench-panel .page=${this.page} .props=${this.props}></notebench-panel>`;
  }
}

export class TabView extends MainView {
  static override styles = css`
    ${MainView.styles} :host {
      height: auto;
      margin-bottom: 8px;
      border-bottom: 1px solid var(--dsw-alias-border-l2);
    }
  `;

  protected readonly tab: string = TABS.notebook;
  #target?: Target;

  override willUpdate(): void {
    if (this.page.wishForTab?.tab !== this.tab) return;
    this.#target = this.page.wishForTab.target;
    this.page.wishForTab = undefined;
  }

  override render(): unknown {
    const { page, props, tab } = this;
    return html`<notebench-panel .page=${page} .props=${props} .tab=${tab} .target=${this.#target}></notebench-panel>`;
  }
}

export class BoardTabView extends TabView {
  protected override readonly tab: string = TABS.board;

  /** A notebook may stay open beside the board. */
  override firstUpdated(): void {
    this.page.notices.sweep();
    this.page.dispatchEvent(new Event("board-shown"));
  }
}

export class MainIcon extends SlotElement {
  static override styles = css`
    :host {
      display: inline-flex;
    }
  `;

  override render(): unknown {
    return icon(NotebookText);
  }
}

export class FileView extends SlotElement {
  static override styles = [
    dshStyles,
    css`
      :host {
        display: block;
        height: 100%;
      }
      p {
        padding: 24px;
        text-align: center;
      }
    `,
  ];

  @property({ attribute: false })
  accessor address = "";

  #target?: Target;

  override firstUpdated(): void {
    void this.page.refresh();
  }

  override render(): unknown {
    const { page, text } = this;
    if (!page.state) return html`<p class="muted">${text.starting}</p>`;
    const found = locate(this.address, page.state.roots, (sessionId) => page.folderOf(sessionId));
    if (!found) return html`<p class="muted">${page.state.error ?? text.outside}</p>`;
    if (found.rootKey !== this.#target?.rootKey || found.path !== this.#target.path) this.#target = found;
    return html`<notebench-panel .page=${page} .props=${this.props} .target=${this.#target}></notebench-panel>`;
  }
}
