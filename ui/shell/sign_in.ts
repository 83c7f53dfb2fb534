/// <reference lib="dom" />
import { css, html, LitElement } from "lit";
import { customElement, property } from "lit/decorators.js";
import type { Language } from "../kit/context.ts";
import { controls, themeVariables } from "../kit/theme.ts";
import { logo } from "./logo.ts";
import { screenStyles } from "./screen_styles.ts";
import { signInText } from "./text.ts";

/** What the full page shows without a good token. It fires `nb-sign-in`, whose detail is what the person pasted. */
@customElement("nb-sign-in")
export class SignIn extends LitElement {
  static override styles = [
    themeVariables,
    controls,
    screenStyles,
    css`
      :host {
        height: 100%;
        color: var(--nb-text);
        background: var(--nb-bg);
        font: 14px/1.5 var(--nb-font);
      }
      pre {
        margin: 6px 0 20px;
        padding: 8px 12px;
        border: 1px solid var(--nb-border);
        border-radius: var(--nb-radius);
        background: var(--nb-code-bg);
        font: 13px var(--nb-mono);
      }
      .row {
        margin-top: 6px;
      }
      input {
        flex: 1;
      }
    `,
  ];

  @property()
  accessor language: Language = "en";
  @property({ type: Boolean })
  accessor wasRefused = false;

  #submit(event: SubmitEvent): void {
    event.preventDefault();
    const detail = this.renderRoot.querySelector("input")!.value.trim();
    this.dispatchEvent(new CustomEvent("nb-sign-in", { detail }));
  }

  override render(): unknown {
    const text = signInText(this.language);
    return html`
      <main class="column">
        ${logo(40)}
        <h1>${this.wasRefused ? text.wrong : text.missing}</h1>
        <p>${this.wasRefused ? text.wrongWhy : text.why}</p>
        ${text.how}
        <pre>notebench</pre>
        <form @submit=${this.#submit}>
          <label for="link">${text.paste}</label>
          <div class="row">
            <input id="link" type="password" autocomplete="off" required>
            <button class="primary">${text.enter}</button>
          </div>
        </form>
      </main>
    `;
  }
}
