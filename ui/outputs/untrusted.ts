/// <reference lib="dom" />
import { css, type CSSResult } from "lit";

/** The box around sanitised content. Whatever its styles say, it paints only in here and cannot stretch the page. */
export const untrustedStyles: CSSResult = css`
  .content {
    max-height: 100000px;
    overflow: auto;
    contain: content;
    color: var(--nb-text);
    font: 14.5px/1.6 var(--nb-font);
  }
  .content > .prose {
    overflow: visible;
    contain: none;
  }
  .content pre {
    white-space: pre-wrap;
  }
  .content a:not([href]) {
    color: inherit;
  }
`;

/** Lets the keyboard reach content that is wider than its box. Few elements are, so the others get no tab stop. */
const overflowWatcher = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (target.scrollWidth > target.clientWidth + 1) target.setAttribute("tabindex", "0");
    else target.removeAttribute("tabindex");
  }
});

export function focusableWhenWide<T extends Element>(element: T): T {
  overflowWatcher.observe(element);
  return element;
}
