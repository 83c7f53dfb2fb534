/// <reference lib="dom" />
import { html, LitElement } from "lit";
import { customElement, property } from "lit/decorators.js";
import type { Output } from "../../server/common/notebook/format.ts";
import { chartOf } from "../../server/common/outputs/charts/spec.ts";
import { bundleOf } from "../../server/common/outputs/mime.ts";
import "../kit/common.ts";
import type { Language, Theme } from "../kit/context.ts";
import { themeVariables } from "../kit/theme.ts";
import "./frame.ts";
import { text } from "./text.ts";

/** The Plotly and Vega charts among some outputs, outside any panel. */
@customElement("nb-charts")
export class Charts extends LitElement {
  static override styles = themeVariables;

  @property({ reflect: true })
  accessor theme: Theme = "light";
  @property()
  accessor language: Language = "en";
  @property({ attribute: false })
  accessor outputs: readonly Output[] = [];

  override render(): unknown {
    const { theme, language } = this;
    return this.outputs.flatMap((output) => chartOf(bundleOf(output)) ?? []).map((chart) =>
      html`<nb-frame .context=${{ theme, language }} .content=${chart} .label=${text(language).chart}></nb-frame>`
    );
  }
}
