import { css } from "lit";

export const historyStyles = css`
  :host {
    display: block;
    min-height: 0;
    overflow: auto;
    font: 13px/1.45 var(--nb-font);
    scrollbar-width: thin;
  }
  ol {
    margin: 0;
    padding: 0;
    list-style: none;
  }
  li {
    border-bottom: 1px solid var(--nb-border);
  }
  .entry {
    display: grid;
    grid-template-columns: 22px minmax(0, 1fr) auto;
    align-items: start;
    gap: 0 8px;
    width: 100%;
    padding: 8px 10px;
    border: 0;
    border-radius: 0;
    background: none;
    text-align: start;
    white-space: normal;
    overflow-wrap: anywhere;
    outline-offset: -2px;
  }
  .entry:hover {
    background: var(--nb-hover);
  }
  .avatar {
    display: grid;
    grid-row: span 2;
    place-items: center;
    height: 22px;
    border-radius: 50%;
    color: var(--nb-accent);
    background: var(--nb-accent-soft);
  }
  .agent .avatar {
    color: var(--nb-agent);
    background: var(--nb-agent-soft);
  }
  .agent b {
    color: var(--nb-agent);
  }
  .outside .avatar {
    color: var(--nb-muted);
    background: var(--nb-hover);
  }
  b {
    font-weight: 600;
  }
  time,
  .summary,
  .note {
    color: var(--nb-muted);
    font-size: 12px;
  }
  .summary {
    grid-column: span 2;
  }
  .undone .summary {
    text-decoration: line-through;
  }
  .note {
    margin: 0;
    padding: 16px;
    text-align: center;
  }
  .detail {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    justify-items: start;
    gap: 4px;
    padding: 0 10px 10px;
  }
  .cell {
    min-height: 24px;
    padding: 0 4px;
    color: var(--nb-accent);
    font-size: 12px;
  }
  .older {
    width: 100%;
  }
`;
