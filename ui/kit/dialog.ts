/// <reference lib="dom" />
import { css, html, LitElement, nothing, render } from "lit";
import { customElement, property, query } from "lit/decorators.js";
import { X } from "lucide";
import { iconButton } from "./icon.ts";
import { languageOf, overlayFor } from "./overlay.ts";
import { controls } from "./theme.ts";
import { describeError } from "./toast.ts";
import { words } from "./words.ts";

/**
 * A modal dialog, open for as long as it is in the document. It fires `nb-close` when the person dismisses it, and its
 * owner then removes it. Buttons go in the slot "actions"; `--nb-dialog-width` sets its width.
 */
@customElement("nb-dialog")
export class Dialog extends LitElement {
  static override styles = [
    controls,
    css`
      dialog {
        display: flex;
        flex-direction: column;
        width: min(var(--nb-dialog-width, 420px), 100vw - 24px);
        max-width: none;
        max-height: min(80vh, 760px);
        margin: 10vh auto auto;
        padding: 0;
        border: 1px solid var(--nb-border);
        border-radius: 10px;
        outline: none;
        color: var(--nb-text);
        background: var(--nb-bg);
        box-shadow: var(--nb-shadow);
        font: 13px/1.5 var(--nb-font);
      }
      dialog:not([open]) {
        display: none;
      }
      dialog::backdrop {
        background: rgb(10 14 22 / 0.45);
      }
      .title {
        display: flex;
        align-items: center;
        padding: 12px 10px 4px 18px;
      }
      h2 {
        flex: 1;
        margin: 0;
        font-size: 15px;
        font-weight: 600;
        overflow-wrap: anywhere;
      }
      .body {
        padding: 6px 18px 16px;
        overflow: auto;
        overflow-wrap: anywhere;
      }
      slot[name="actions"] {
        display: flex;
        flex-wrap: wrap;
        justify-content: end;
        gap: 0 8px;
        padding: 0 18px;
      }
      ::slotted([slot="actions"]) {
        min-width: 72px;
        margin-bottom: 16px;
      }
    `,
  ];

  @property()
  accessor heading = "";
  @query("dialog")
  private accessor dialog!: HTMLDialogElement;

  /** Closing before removal is what makes the browser give the focus back. */
  close(): void {
    if (!this.dialog?.open) return;
    this.dialog.close();
    this.dispatchEvent(new Event("nb-close"));
  }

  override firstUpdated(): void {
    if (!this.isConnected) return;
    this.dialog.showModal();
    this.querySelector<HTMLElement>("[autofocus]")?.focus();
  }

  #onCancel(event: Event): void {
    event.preventDefault();
    this.close();
  }

  override render(): unknown {
    return html`
      <dialog aria-labelledby="heading" @cancel=${this.#onCancel}
        @pointerdown=${(event: Event) => event.target === this.dialog && this.#onCancel(event)}
        @keydown=${(event: Event) => event.stopPropagation()}>
        <div class="title">
          <h2 id="heading">${this.heading}</h2>
          ${iconButton(words(languageOf(this)).close, X, () => this.close())}
        </div>
        <div class="body"><slot></slot></div>
        <slot name="actions"></slot>
      </dialog>
    `;
  }
}

/**
 * Shows a dialog over the app, with content that `controls` styles. Resolves with what is given to `finish`, or with
 * undefined if it is dismissed. `redraw` calls `content` again.
 */
export function showDialog<T>(
  from: Element,
  { heading, width }: { heading: string; width?: number },
  content: (finish: (result?: T) => void, redraw: () => void) => unknown,
): Promise<T | undefined> {
  const { promise, resolve } = Promise.withResolvers<T | undefined>();
  const dialog = new Dialog();
  const finish = (result?: T): void => {
    resolve(result);
    dialog.close();
  };
  const redraw = (): void => void render(content(finish, redraw), dialog);
  dialog.heading = heading;
  if (width) dialog.style.setProperty("--nb-dialog-width", `${width}px`);
  dialog.addEventListener("nb-close", () => {
    dialog.remove();
    resolve(undefined);
  });
  redraw();
  overlayFor(from).append(dialog);
  return promise;
}

export interface ConfirmOptions {
  readonly title: string;
  readonly message?: string;
  /** The verb on the button that agrees. Default "OK". */
  readonly confirmLabel?: string;
  readonly danger?: boolean;
}

export async function confirm(from: Element, options: ConfirmOptions): Promise<boolean> {
  const text = words(languageOf(from));
  const agreed = await showDialog<true>(from, { heading: options.title }, (finish) =>
    html`
      ${options.message}
      <button slot="actions" @click=${() => finish()}>${text.cancel}</button>
      <button slot="actions" class=${options.danger ? "danger" : "primary"} autofocus @click=${() => finish(true)}>
        ${options.confirmLabel ?? text.ok}
      </button>
    `);
  return agreed ?? false;
}

export interface PromptOptions {
  readonly title: string;
  readonly label: string;
  readonly value?: string;
  /** How many characters of `value` typing replaces. Default: all. */
  readonly selected?: number;
  readonly confirmLabel?: string;
  /** Acts on the answer. If it gives a complaint or throws, the dialog stays open and says why. */
  readonly submit?: (value: string) => Promise<string | void> | string | void;
}

/** Asks for one line, which is trimmed and never empty. Gives undefined if the person declines. */
export function prompt(from: Element, options: PromptOptions): Promise<string | undefined> {
  const language = languageOf(from);
  const text = words(language);
  let value = options.value ?? "";
  let complaint: string | void;
  let isBusy = false;
  const select = ({ target }: Event): void => {
    const isAsGiven = value === options.value;
    (target as HTMLInputElement).setSelectionRange(0, (isAsGiven ? options.selected : undefined) ?? value.length);
  };
  return showDialog<string>(from, { heading: options.title }, (finish, redraw) => {
    async function submit(event: Event): Promise<void> {
      event.preventDefault();
      const answer = value.trim();
      if (isBusy || !answer) return;
      isBusy = true;
      try {
        complaint = await options.submit?.(answer);
      } catch (error) {
        complaint = describeError(error, language).message;
      }
      isBusy = false;
      if (complaint) redraw();
      else finish(answer);
    }
    return html`
      <form @submit=${submit}>
        <label style="display: grid; gap: 4px">
          ${options.label}
          <input autofocus autocomplete="off" spellcheck="false" .value=${options.value ?? ""}
            aria-invalid=${Boolean(complaint)} @focus=${select}
            @input=${(event: Event) => value = (event.target as HTMLInputElement).value}>
        </label>
        ${complaint
          ? html`<div role="alert" style="margin-top: 6px; color: var(--nb-danger)">${complaint}</div>`
          : nothing}
      </form>
      <button slot="actions" @click=${() => finish()}>${text.cancel}</button>
      <button slot="actions" class="primary" @click=${submit}>${options.confirmLabel ?? text.ok}</button>
    `;
  });
}
