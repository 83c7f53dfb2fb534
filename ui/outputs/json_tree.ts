/// <reference lib="dom" />
import { css, html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { ContentElement } from "./content_element.ts";
import { contentStyles } from "./styles.ts";
import "./terminal.ts";

const PAGE = 100;
const LONGEST_INLINE = 2000;

/** An object or array whose members are made only when it is opened, a page at a time. */
@customElement("nb-json-tree")
export class JsonTree extends ContentElement {
  static override styles = [
    contentStyles,
    css`
      :host {
        font: 12.5px/22px var(--nb-mono);
        overflow-wrap: anywhere;
      }
      summary {
        width: fit-content;
        cursor: pointer;
      }
      summary::marker,
      .size {
        color: var(--nb-muted);
      }
      .members {
        margin-left: 3px;
        padding-left: 14px;
        border-left: 1px solid var(--nb-border);
      }
    `,
  ];

  @property({ attribute: false })
  accessor value: unknown;

  @property({ attribute: false })
  accessor name: string | undefined;

  @property({ attribute: false })
  accessor open = false;

  @state()
  accessor #limit = PAGE;

  protected override render(): TemplateResult {
    const { value } = this;
    if (!isBranch(value)) return this.#renderLeaf(this.name, value);
    const keys = Object.keys(value);
    const onToggle = (event: Event): boolean => this.open = (event.target as HTMLDetailsElement).open;
    const size = `${Array.isArray(value) ? "[…]" : "{…}"} ${this.words.items(keys.length)}`;
    return html`
      <details ?open=${this.open} @toggle=${onToggle}>
        <summary>${label(this.name)}<span class="size">${size}</span></summary>
        ${this.open ? this.#renderMembers(value, keys) : nothing}
      </details>
    `;
  }

  #renderMembers(branch: Record<string, unknown>, keys: string[]): TemplateResult {
    const members = keys.slice(0, this.#limit).map((key) =>
      isBranch(branch[key])
        ? html`<nb-json-tree .context=${this.context} .name=${key} .value=${branch[key]}></nb-json-tree>`
        : this.#renderLeaf(key, branch[key])
    );
    const hidden = keys.length - this.#limit;
    const more = html`
      <p class="bar"><button @click=${() => this.#limit *= 2}>${this.words.showMore(hidden)}</button></p>
    `;
    return html`<div class="members">${members}${hidden > 0 ? more : nothing}</div>`;
  }

  #renderLeaf(name: string | undefined, value: unknown): TemplateResult {
    const json = JSON.stringify(value ?? null);
    const kind = typeof value === "string" ? "string" : typeof value === "number" ? "number" : "literal";
    const shown = json.length > LONGEST_INLINE
      ? html`<nb-terminal .context=${this.context} .text=${json}></nb-terminal>`
      : html`<span class="hljs-${kind}">${json}</span>`;
    return html`<div>${label(name)}${shown}</div>`;
  }
}

function isBranch(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && Object.keys(value).length > 0;
}

function label(name: string | undefined): unknown {
  return name === undefined ? nothing : [html`<span class="hljs-attr">${name}</span>`, ": "];
}
