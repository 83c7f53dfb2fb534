/// <reference lib="dom" />
/** Shows the cells and notes of a sent message by their labels. DSH has one text for the model and for the page. */
import { css, html } from "lit";
import { property } from "lit/decorators.js";
import { contained, type MessageProps, type React, type Services } from "./dsh.ts";
import type { Page } from "./page.ts";
import { type FoundReference, referencesIn, SOURCES } from "./references.ts";
import { define, dshStyles, SlotElement } from "./slot_element.ts";

const SLOT = "conversation.chat.node";
/** The second is a message that was sent in the middle of a turn. */
const KINDS = ["user", "steering"];
/** Before DSH's own at 0. Another plugin that draws messages takes -1, and would fail to load if that were taken. */
const PRIORITY = -0.25;

/** What the labels in a message stood for, folded away above it. */
class Attached extends SlotElement {
  static override styles = [
    dshStyles,
    css`
      :host {
        display: block;
        margin-bottom: 4px;
      }
      summary {
        width: fit-content;
        margin-left: auto;
        font-size: 12px;
        cursor: pointer;
      }
      section {
        max-width: 82%;
        margin: 6px 0 0 auto;
        padding: 8px 12px;
        border: 1px solid var(--line);
        border-radius: 12px;
      }
      pre,
      p {
        max-height: 240px;
        margin: 4px 0 0;
        overflow: auto;
        white-space: pre-wrap;
        overflow-wrap: anywhere;
      }
      pre {
        font: 12px/18px var(--ds-font-family-code, monospace);
      }
    `,
  ];

  @property({ attribute: false })
  accessor references: readonly FoundReference[] = [];

  override render(): unknown {
    const sections = this.references.map(({ source, label, contents }) => {
      const drawn = contents.map((text) =>
        source === SOURCES.note ? html`<p tabindex="0">${text}</p>` : html`<pre tabindex="0">${text}</pre>`
      );
      return html`<section><strong>${label}</strong>${drawn}</section>`;
    });
    return html`<details><summary class="muted">${this.text.attached(sections.length)}</summary>${sections}</details>`;
  }
}

/** DSH draws this form as a chip. It would end at a quotation mark, and show only what follows the last slash. */
function chipFor(label: string): string {
  return `@"${label.replaceAll('"', "″").replaceAll("/", "∕").replaceAll("\\", "∖")}"`;
}

function withLabels(text: string, references: readonly FoundReference[]): string {
  return references.reduceRight((rest, { index, ref, label }) => {
    const [before, after] = [rest.slice(0, index), rest.slice(index + ref.length)];
    return `${before}${/\S$/.test(before) ? " " : ""}${chipFor(label)}${/^\S/.test(after) ? " " : ""}${after}`;
  }, text);
}

/** DSH's own component still draws the message. If ours throws, DSH goes back to that alone. */
export function labelSentReferences({ slots }: Pick<Services, "slots">, page: Page, react: React): void {
  const tag = define("notebench-attached", Attached);
  function register(key: string): (() => void) | undefined {
    const own = slots.entries(SLOT).find(({ options }) => options.key === key && !options.priority);
    // Slots within it can have only one owner.
    if (!own || own.children) return undefined;
    function component(props: MessageProps): unknown {
      const { node } = props;
      const references: FoundReference[] = [];
      const content = node.data.content.map((block) => {
        const found = block.type === "text" ? referencesIn(block.text!, page.language) : [];
        references.push(...found);
        return found.length > 0 ? { ...block, text: withLabels(block.text!, found) } : block;
      });
      if (references.length === 0) return react.createElement(own!.component, props);
      const ref = (element: Element | null): void => void (element && Object.assign(element, { page, references }));
      const message = react.createElement(own!.component, {
        ...props,
        node: { ...node, data: { ...node.data, content } },
      });
      return react.createElement(react.Fragment, {}, react.createElement(tag, { ref }), message);
    }
    const { locale, inject, store } = own;
    return slots.register({ name: SLOT, key, priority: PRIORITY, locale, inject, store }, component);
  }
  for (const key of KINDS) {
    contained(() =>
      slots.inject(SLOT, () => {
        // DSH's own may come after the slot does.
        let remove: (() => void) | undefined;
        const attempt = (): unknown => remove ??= contained(() => register(key));
        const stop = contained(() => slots.subscribe(SLOT, attempt));
        attempt();
        return () => {
          stop?.();
          remove?.();
        };
      })
    );
  }
}
