/// <reference lib="dom" />
import { css, html, nothing } from "lit";
import { state } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import { ChevronDown } from "lucide";
import { icon } from "../../../ui/kit/icon.ts";
import type { SettingFaults } from "../settings_faults.ts";
import type { Settings } from "./dsh.ts";
import { checkSettings } from "./routes.ts";
import { dshStyles, SlotElement } from "./slot_element.ts";

const FIELDS = ["python", "root"] as const;

const styles = css`
  :host {
    display: block;
  }
  details {
    border: 1px solid var(--line);
    border-radius: 12px;
    background: var(--dsw-alias-bg-layer-3);
  }
  summary {
    display: flex;
    align-items: center;
    justify-content: space-between;
    padding: 14px 16px;
    border-radius: 12px;
    color: var(--dsw-alias-label-tertiary);
    cursor: pointer;
  }
  [open] summary .icon {
    rotate: 180deg;
  }
  strong {
    display: block;
    margin-bottom: 4px;
    color: var(--text);
    font-size: 15px;
    font-weight: 600;
  }
  form {
    margin: 0 16px;
  }
  form > div {
    display: grid;
    gap: 6px;
    padding: 12px 0;
    border-top: 1px solid var(--line);
  }
  label {
    font-weight: 500;
  }
  input {
    height: 34px;
    padding: 0 12px;
    border: 1px solid var(--line);
  }
  [aria-invalid="true"] {
    border-color: var(--danger);
  }
  small {
    font-size: 12px;
  }
  form > .end {
    grid-template-columns: 1fr auto auto;
    align-items: center;
  }
  .save {
    color: var(--dsw-alias-bg-layer-3);
    background: var(--text);
  }
`;

export class SettingsCard extends SlotElement {
  static override styles = [dshStyles, styles];

  @state()
  private accessor typed: Settings = {};
  @state()
  private accessor outcome: "saving" | "saved" | undefined;
  @state()
  private accessor faults: SettingFaults = {};
  /** Why the last try saved nothing. */
  @state()
  private accessor failure: string | undefined;

  #stored(field: keyof Settings): string {
    return this.page.settings?.getSnapshot().value?.[field] ?? "";
  }

  #changes(): [keyof Settings, string][] {
    return FIELDS.flatMap((field) => {
      const value = this.typed[field]?.trim();
      return value === undefined || value === this.#stored(field) ? [] : [[field, value]];
    });
  }

  async #save(event: Event): Promise<void> {
    event.preventDefault();
    if (this.outcome === "saving") return;
    this.#type(this.typed);
    this.outcome = "saving";
    const changes = this.#changes();
    this.faults = await checkSettings(Object.fromEntries(changes)).catch(({ message }) => {
      this.failure = this.text.notChecked(message);
      return {};
    });
    if (Object.keys(this.faults).length > 0) this.failure = this.text.mendFields;
    if (this.failure) return this.outcome = undefined;
    // DSH may refuse a value without throwing, so what counts is what it holds afterwards.
    for (const [field, value] of changes) await this.page.settings!.set(field, value).catch(() => {});
    this.outcome = this.#changes().length === 0 ? "saved" : undefined;
    if (this.outcome) this.typed = {};
    else this.failure = this.text.notSaved;
  }

  #type(typed: Settings): void {
    const stands = ([field]: [string, unknown]) => Reflect.get(typed, field) === Reflect.get(this.typed, field);
    this.faults = Object.fromEntries(Object.entries(this.faults).filter(stands));
    this.typed = typed;
    this.outcome = this.failure = undefined;
  }

  override render(): unknown {
    const { text, page, outcome } = this;
    if (this.props.view === "summary") return text.about;
    const isWritable = page.settings?.getSnapshot().writable ?? false;
    const isIdle = this.#changes().length === 0 || outcome === "saving";
    const problem = !isWritable ? text.notWritable : this.failure ?? page.state?.error;
    return html`
      <details ?open=${this.props.view === "page"}>
        <summary><span><strong>notebench</strong>${text.about}</span>${icon(ChevronDown, 14)}</summary>
        <form @submit=${this.#save}>
          ${FIELDS.map((field) => this.#field(field, isWritable))}
          <div class="end">
            <small role="status" class=${problem ? "danger" : "muted"}>
              ${problem ?? (outcome === "saved" ? text.saved : nothing)}
            </small>
            <button type="button" class="outlined" ?disabled=${isIdle} @click=${() => this.#type({})}>
              ${text.discard}
            </button>
            <button class="outlined save" ?disabled=${isIdle}>${text.save}</button>
          </div>
        </form>
      </details>
    `;
  }

  #field(field: keyof Settings, isWritable: boolean): unknown {
    const onInput = ({ target }: Event) => this.#type({ ...this.typed, [field]: (target as HTMLInputElement).value });
    const fault = this.faults[field];
    return html`
      <div>
        <label for=${field}>${this.text[field]}</label>
        <input id=${field} aria-describedby="${field}-hint" spellcheck="false" autocomplete="off"
          aria-invalid=${fault !== undefined} ?readonly=${this.outcome === "saving"}
          ?disabled=${!isWritable} .value=${live(this.typed[field] ?? this.#stored(field))} @input=${onInput}>
        <small id="${field}-hint" class=${fault ? "danger" : "muted"}>${this.text[fault ?? `${field}Hint`]}</small>
      </div>
    `;
  }
}
