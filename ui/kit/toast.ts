/// <reference lib="dom" />
import { css, html, LitElement, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { CircleAlert, CircleCheck, Info, TriangleAlert, X } from "lucide";
import type { FailureData } from "../../server/common/failure.ts";
import type { Language } from "./context.ts";
import { icon, iconButton } from "./icon.ts";
import { languageOf, overlayFor } from "./overlay.ts";
import { controls } from "./theme.ts";
import { failureWords, words } from "./words.ts";

export interface ToastOptions {
  /** An error stays until it is dismissed. The others leave by themselves. Default "info". */
  readonly kind?: keyof typeof ICONS;
  readonly action?: { readonly label: string; readonly run: () => unknown };
  /** Folded away under the message. */
  readonly detail?: string;
}

interface Toast extends ToastOptions {
  readonly message: string;
}

const ICONS = { info: Info, success: CircleCheck, warning: TriangleAlert, error: CircleAlert };
const MOST_SHOWN = 4;
const SHOWN_MS = 6_000;
const SHOWN_WITH_ACTION_MS = 15_000;

/** Shows a message over the app that holds `from`. Gives the function that dismisses it. */
export function toast(from: Element, message: string, options: ToastOptions = {}): () => void {
  const overlay = overlayFor(from);
  const toasts = overlay.querySelector<Toasts>("nb-toasts") ?? overlay.appendChild(new Toasts());
  return toasts.add({ message, ...options });
}

/**
 * A person's words for an error: those that the host gave for them, or else those for its code. In that case the host's
 * message is the `detail`. It is worded for an agent, so it is only ever shown folded away.
 */
export function describeError(error: unknown, language: Language): { message: string; detail: string } {
  const { code = "", message = String(error), forPerson } = (error ?? {}) as Partial<FailureData>;
  if (forPerson) return { message: forPerson[language], detail: forPerson.quote ?? "" };
  const known: Record<string, string | undefined> = failureWords(language);
  return { message: known[code] ?? words(language).failed, detail: message };
}

const DETAIL_STYLE = "white-space: pre-wrap; overflow-wrap: anywhere; color: var(--nb-muted); font-size: 12px";

/** What goes under the message, where an error is shown in place. Another program's words are shown openly. */
export function errorDetail(error: unknown, language: Language): unknown {
  const { detail } = describeError(error, language);
  if (!detail) return nothing;
  const text = html`<div class="detail" lang="en" style=${DETAIL_STYLE}>${detail}</div>`;
  if ((error as Partial<FailureData>).forPerson) return text;
  return html`<details><summary style="font-size: 12px">${words(language).details}</summary>${text}</details>`;
}

/** `attempt` is a sentence that says what failed, such as "Could not rename a.ipynb." */
export function showError(from: Element, error: unknown, attempt?: string): void {
  if (error instanceof DOMException && error.name === "AbortError") return;
  const { message, detail } = describeError(error, languageOf(from));
  toast(from, attempt ? `${attempt} ${message}` : message, { kind: "error", detail });
}

@customElement("nb-toasts")
export class Toasts extends LitElement {
  static override styles = [
    controls,
    css`
      :host {
        position: absolute;
        z-index: 50;
        right: 12px;
        /* Clear of the buttons that review an agent's changes. */
        bottom: 44px;
        width: min(400px, 100% - 24px);
        pointer-events: none;
      }
      .toast {
        display: flex;
        align-items: start;
        gap: 8px;
        margin-top: 8px;
        padding: 6px 6px 6px 12px;
        border: 1px solid var(--nb-border);
        border-radius: 8px;
        background: var(--nb-surface);
        box-shadow: var(--nb-shadow);
        pointer-events: auto;
      }
      .toast > .icon {
        margin-top: 6px;
        color: var(--nb-accent);
      }
      .success > .icon {
        color: var(--nb-success);
      }
      .warning > .icon {
        color: var(--nb-warning);
      }
      .error > .icon {
        color: var(--nb-danger);
      }
      .words {
        flex: 1;
        min-width: 0;
        /* However long the message, its buttons stay on the screen. */
        max-height: 40vh;
        padding: 4px 0;
        overflow-y: auto;
        overflow-wrap: anywhere;
      }
      details {
        margin-top: 2px;
        color: var(--nb-muted);
        font-size: 12px;
      }
      summary {
        width: fit-content;
        cursor: pointer;
      }
      details div {
        max-height: 160px;
        overflow: auto;
        white-space: pre-wrap;
      }
      .action {
        color: var(--nb-accent);
        font-weight: 600;
      }
    `,
  ];

  @state()
  private accessor toasts: readonly Toast[] = [];

  add(toast: Toast): () => void {
    const repeats = (other: Toast) => !other.action && other.message === toast.message;
    this.toasts = [...this.toasts.filter((other) => !repeats(other)), toast].slice(-MOST_SHOWN);
    if (toast.kind !== "error") this.#expire(toast);
    return () => this.#dismiss(toast);
  }

  #expire(toast: Toast): void {
    setTimeout(() => {
      const isInUse = this.renderRoot.querySelector(".toast:hover, .toast:focus-within");
      if (isInUse) this.#expire(toast);
      else this.#dismiss(toast);
    }, toast.action ? SHOWN_WITH_ACTION_MS : SHOWN_MS);
  }

  #dismiss(toast: Toast): void {
    this.toasts = this.toasts.filter((other) => other !== toast);
  }

  #act(toast: Toast): void {
    this.#dismiss(toast);
    toast.action?.run();
  }

  override render(): unknown {
    return html`<div aria-live="polite">${repeat(this.toasts, (toast) => toast, (toast) => this.#toast(toast))}</div>`;
  }

  #toast(toast: Toast): unknown {
    const text = words(languageOf(this));
    const { kind = "info", message, detail, action } = toast;
    return html`
      <div class="toast ${kind}" role=${kind === "error" ? "alert" : "status"}
        @keydown=${(event: KeyboardEvent) => event.key === "Escape" && this.#dismiss(toast)}>
        ${icon(ICONS[kind])}
        <div class="words">
          ${message}
          ${detail
            ? html`
              <details>
                <summary>${text.details}</summary>
                <div tabindex="0">${detail}</div>
              </details>
            `
            : nothing}
        </div>
        ${action
          ? html`<button class="quiet action" @click=${() => this.#act(toast)}>${action.label}</button>`
          : nothing}
        ${iconButton(text.dismiss, X, () => this.#dismiss(toast))}
      </div>
    `;
  }
}
