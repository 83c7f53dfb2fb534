import { css, html, nothing } from "lit";

const LINE_CLASSES: Record<string, string> = { "+": "added", "-": "removed" };

/** Shows a unified diff. `nameHunk` words the text between a line's `@@` marks. */
export function diffView(diff: string, label: string, nameHunk: (text: string) => string): unknown {
  const lines = diff.split("\n").filter(Boolean).map((line) => {
    const [, hunk] = /^@@ ?(.*?) ?(?:@@)?$/.exec(line) ?? [];
    if (hunk === undefined) return html`<div class=${LINE_CLASSES[line[0]] ?? ""}>${line}</div>`;
    return html`<div class="hunk">${nameHunk(hunk)}</div>`;
  });
  return lines.length > 0
    ? html`<div class="diff" role="group" aria-label=${label} tabindex="0">${lines}</div>`
    : nothing;
}

export const diffStyles = css`
  .diff {
    width: 100%;
    max-height: 280px;
    margin-bottom: 4px;
    overflow: auto;
    border: 1px solid var(--nb-border);
    border-radius: var(--nb-radius);
    background: var(--nb-code-bg);
    font: 12px/1.5 var(--nb-mono);
  }
  .diff div {
    padding: 0 6px 0 calc(6px + 1ch);
    text-indent: -1ch;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  .added {
    background: var(--nb-success-soft);
  }
  .removed {
    background: var(--nb-danger-soft);
  }
  .hunk {
    color: var(--nb-muted);
    font: 11px/20px var(--nb-font);
  }
`;
