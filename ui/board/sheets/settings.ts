/// <reference lib="dom" />
import { html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import {
  type BoardSettings,
  SETTING_CHOICES,
  SETTING_GROUPS,
  type SettingGroup,
} from "../../../server/common/board/choices.ts";
import { controls } from "../../kit/theme.ts";
import { describeError, errorDetail } from "../../kit/toast.ts";
import "../prose.ts";
import { swatches } from "../colors.ts";
import type { Distilled, ModelChoice } from "../host.ts";
import { SessionElement } from "../session_element.ts";
import { settingsStyles } from "../styles/sheets.ts";
import { sharedStyles } from "../styles/shared.ts";
import { choiceText, settingText } from "./settings_text.ts";

type Choice = keyof typeof SETTING_CHOICES;

/** The settings, by group. Each is saved as it is changed, and stays as typed if that fails. */
@customElement("nb-board-settings")
export class Settings extends SessionElement {
  static override styles = [controls, sharedStyles, settingsStyles];

  @state()
  private accessor models: readonly ModelChoice[] | undefined;
  @state()
  private accessor modelFailure: unknown;
  @state()
  private accessor trial: { result?: Distilled; failure?: unknown; isRunning?: boolean } = {};

  override focus(): void {
    this.renderRoot.querySelector<HTMLElement>("input, select, .swatch")?.focus();
  }

  override firstUpdated(): void {
    const { host } = this.session.frame;
    if (host) {
      Promise.try(() => host.listModels()).then((models) => this.models = models, (error) => this.modelFailure = error);
    }
  }

  get #words(): ReturnType<typeof settingText> {
    return settingText(this.session.frame.context.language);
  }

  async #test(): Promise<void> {
    const { frame, settings } = this.session;
    this.trial = { isRunning: true };
    this.trial = await Promise.try(() => frame.host!.testDistil(settings.values))
      .then((result) => ({ result }), (failure) => ({ failure }));
  }

  #choice(name: Choice): unknown {
    const { frame: { context: { language } }, settings } = this.session;
    const [label, value] = [this.#words[name], settings.values[name]];
    const set = (value: unknown): unknown => settings.set({ [name]: value });
    if (name === "noteColor") {
      return html`<div class="setting">${label}${swatches(language, label, String(value), set)}</div>`;
    }
    const choices: readonly unknown[] = SETTING_CHOICES[name];
    const names: Record<string, string | undefined> = choiceText(language);
    const control = typeof value === "boolean"
      ? html`<input type="checkbox" role="switch" .checked=${live(value)} @change=${() => set(!value)}>`
      : html`
        <select @change=${({ target }: Event) => set(choices[(target as HTMLSelectElement).selectedIndex])}>
          ${choices.map((choice) =>
            html`<option .selected=${live(choice === value)}>${names[`${name}_${choice}`]}</option>`
          )}
        </select>
      `;
    return html`<label class="setting">${label}${control}</label>`;
  }

  #model(): unknown {
    const { settings } = this.session;
    const words = this.#words;
    const { distillProvider: provider, distillModel: model } = settings.values;
    const listed = this.models ?? [];
    const isChosen = (choice: ModelChoice): boolean => choice.provider === provider && choice.model === model;
    const nameOf = (choice: ModelChoice): string => choice.label ?? `${choice.provider} / ${choice.model}`;
    const first = { provider: "", model: "", label: listed[0] ? words.firstModel(nameOf(listed[0])) : words.automatic };
    const choices = [first, ...listed];
    const isUnlisted = !choices.some(isChosen);
    if (isUnlisted) choices.push({ provider, model });
    function choose({ target }: Event): void {
      const { provider, model } = choices[(target as HTMLSelectElement).selectedIndex];
      void settings.set({ distillProvider: provider, distillModel: model });
    }
    const complaint = this.modelFailure
      ? this.#failure(words.modelsFailed, this.modelFailure)
      : this.models && (isUnlisted || listed.length === 0) &&
        this.#failure(isUnlisted ? words.modelGone : words.noModels);
    return html`
      <label class="setting">${words.distillModel}
        <select @change=${choose}>
          ${choices.map((choice) => html`<option .selected=${live(isChosen(choice))}>${nameOf(choice)}</option>`)}
        </select>
      </label>
      ${complaint || nothing}
    `;
  }

  #failure(message: string, error?: unknown): unknown {
    const detail = error ? describeError(error, this.session.frame.context.language).detail : "";
    return html`<p class="failure" role="alert">${message} ${detail}</p>`;
  }

  #instructions(): unknown {
    const { frame, settings } = this.session;
    const words = this.#words;
    const { result, failure, isRunning } = this.trial;
    const shown = result && html`
      <div class="trial" role="status">
        <b>${result.title}</b>
        <div class="tags">${result.tags.map((tag) => html`<span class="tag">${tag}</span>`)}</div>
        <nb-board-prose .context=${frame.context} .source=${result.body}></nb-board-prose>
      </div>
    `;
    return html`
      <label class="tall">${words.distillInstructions}
        <textarea rows="3" .value=${live(settings.values.distillInstructions)}
          @input=${({ target }: Event) =>
            settings.set({ distillInstructions: (target as HTMLTextAreaElement).value })}></textarea>
      </label>
      <div class="setting">
        <span class="hint">${words.testHint}</span>
        <button aria-disabled=${Boolean(isRunning)} @click=${() => isRunning || this.#test()}>${isRunning
          ? words.testing
          : words.test}</button>
      </div>
      ${failure ? this.#failure(words.testFailed, failure) : shown ?? nothing}
    `;
  }

  #setting(name: keyof BoardSettings): unknown {
    if (name === "distillProvider") return nothing;
    if (name === "distillModel") return this.#model();
    return name === "distillInstructions" ? this.#instructions() : this.#choice(name);
  }

  override render(): unknown {
    const { frame: { host }, settings, text } = this.session;
    const words = this.#words;
    const groups = (Object.keys(SETTING_GROUPS) as SettingGroup[]).filter((group) => host || group !== "distill");
    const { language } = this.session.frame.context;
    const failure = html`
      <div class="setting">
        <div class="failure" role="alert">${words.notSaved} ${settings.failure
          ? errorDetail(settings.failure, language)
          : nothing}</div>
        <button @click=${() => settings.set({})}>${text
          .retry}</button>
      </div>
    `;
    return html`
      ${settings.failure ? failure : nothing} ${groups.map((group) => {
        // Without conversations nothing is captured, but new notes still have a colour.
        const isColorOnly = group === "capture" && !host;
        const heading = isColorOnly ? words.notes : words[group];
        return html`
          <section aria-label=${heading}>
            <div class="setting">
              <h3>${heading}</h3>
              <button class="quiet reset" aria-label=${words.resetGroup(heading)} @click=${() => settings.reset(group)}>
                ${words.reset}
              </button>
            </div>
            ${(isColorOnly ? ["noteColor" as const] : SETTING_GROUPS[group]).map((name) => this.#setting(name))}
          </section>
        `;
      })}
    `;
  }
}
