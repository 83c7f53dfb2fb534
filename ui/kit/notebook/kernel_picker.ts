/// <reference lib="dom" />
import { css, html, LitElement, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import type { KernelChoice } from "../../../server/kernels/python/environments.ts";
import type { KernelFacts } from "../../../server/operations/kernel_status.ts";
import { NAMED_PATH } from "../../../server/common/named_path.ts";
import "../common.ts";
import type { PanelContext } from "../context.ts";
import type { Dialog } from "../dialog.ts";
import "../dialog.ts";
import { overlayFor } from "../overlay.ts";
import { controls } from "../theme.ts";
import { describeError, errorDetail, showError } from "../toast.ts";
import { words } from "../words.ts";
import { kernelText, originText } from "./text.ts";

const AUTOMATIC = "default";

/** Lets the person switch a notebook's kernel, and resolves once the dialog has closed. It reports its own failures. */
export async function pickKernel(from: Element, context: PanelContext, path: string): Promise<void> {
  try {
    const { available, notebooks: [{ kernel }] } = await context.api.call("kernel_status", { path });
    const picker = Object.assign(new KernelPicker(), { context, path, available, kernel });
    overlayFor(from).append(picker);
    await new Promise((resolve) => picker.addEventListener("nb-close", resolve));
    picker.remove();
  } catch (error) {
    showError(from, error);
  }
}

@customElement("nb-kernel-picker")
class KernelPicker extends LitElement {
  static override styles = [
    controls,
    css`
      nb-dialog {
        --nb-dialog-width: 540px;
      }
      .choice {
        display: flex;
        align-items: center;
        gap: 10px;
        padding: 7px 10px;
        border-radius: var(--nb-radius);
        cursor: pointer;
      }
      .choice:hover {
        background: var(--nb-surface);
      }
      .choice:has(:checked) {
        background: var(--nb-accent-soft);
      }
      [type="radio"] {
        margin: 0;
        outline-offset: 2px;
      }
      .names {
        display: grid;
        flex: 1;
        min-width: 0;
      }
      small {
        color: var(--nb-muted);
        font-size: 12px;
      }
      .origin {
        padding: 0 8px;
        border: 1px solid var(--nb-border);
        border-radius: 10px;
        white-space: nowrap;
      }
      .current {
        color: var(--nb-success);
        font-weight: 600;
        white-space: nowrap;
      }
      .other {
        display: grid;
        gap: 4px;
        margin-top: 10px;
      }
      p {
        margin: 10px 0 0;
        color: var(--nb-muted);
      }
      [role="alert"] {
        margin-top: 10px;
        color: var(--nb-danger);
      }
    `,
  ];

  context!: PanelContext;
  path = "";
  available: readonly KernelChoice[] = [];
  kernel!: KernelFacts;

  @state()
  private accessor chosen: string | undefined;
  @state()
  private accessor typed = "";
  @state()
  private accessor isStarting = false;
  @state()
  private accessor failure: unknown;

  override willUpdate(): void {
    this.chosen ??= this.kernel.inUse ?? AUTOMATIC;
  }

  #close(): void {
    this.renderRoot.querySelector<Dialog>("nb-dialog")!.close();
  }

  async #submit(event: Event): Promise<void> {
    event.preventDefault();
    if (this.isStarting) return;
    this.isStarting = true;
    try {
      const kernel = this.typed.trim() || this.chosen;
      await this.context.api.call("restart_kernel", { path: this.path, kernel, timeoutSeconds: 0 });
      this.#close();
    } catch (error) {
      this.failure = error;
    }
    this.isStarting = false;
  }

  override render(): unknown {
    const { language } = this.context;
    const text = kernelText(language);
    const origins: Record<string, string | undefined> = originText(language);
    const failure = this.failure ? describeError(this.failure, language) : undefined;
    const { description, sharedWith, inUse } = this.kernel;
    const isOnServer = NAMED_PATH.test(this.path);
    const badges = (choice: KernelChoice) =>
      html`
        ${choice.name === inUse ? html`<small class="current">${text.current}</small>` : nothing}
        <small class="origin">${origins[choice.origin] ?? choice.origin}</small>
      `;
    return html`
      <nb-dialog heading=${text.title} @nb-close=${() => this.dispatchEvent(new Event("nb-close"))}>
        <form id="form" @submit=${this.#submit}>
          <div role="radiogroup" aria-label=${text.available}>
            ${this.#choice(AUTOMATIC, text.automatic, isOnServer ? text.automaticOnServer : text.automaticHint)}
            ${this.available.map((choice) => this.#choice(choice.name, choice.label, choice.name, badges(choice)))}
          </div>
          <label class="other" ?hidden=${isOnServer}>
            ${text.other}
            <input spellcheck="false" placeholder=${text.otherHint} .value=${this.typed}
              @input=${(event: Event) => this.typed = (event.target as HTMLInputElement).value}>
          </label>
          ${description ? html`<p>${sharedWith ? text.restartsShared(sharedWith) : text.losesVariables}</p>` : nothing}
          ${failure ? html`<div role="alert">${failure.message}${errorDetail(this.failure, language)}</div>` : nothing}
        </form>
        <button slot="actions" @click=${this.#close}>${words(language).cancel}</button>
        <button slot="actions" class="primary" form="form">${this.isStarting ? text.starting : text.choose}</button>
      </nb-dialog>
    `;
  }

  #choice(name: string, label: string, hint: string, badges?: unknown): unknown {
    const isChosen = name === this.chosen && !this.typed.trim();
    const choose = (): void => {
      this.chosen = name;
      this.typed = "";
    };
    return html`
      <label class="choice">
        <input type="radio" name="kernel" .checked=${isChosen} ?autofocus=${isChosen} @change=${choose}>
        <span class="names">${label}<small>${hint}</small></span>
        ${badges}
      </label>
    `;
  }
}
