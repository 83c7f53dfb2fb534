import { css } from "lit";

export const cardStyles = css`
  :host {
    display: block;
    min-width: 0;
    margin: 4px 0;
    overflow: clip;
    border: 1px solid var(--line);
    border-radius: 12px;
  }
  header,
  .heading {
    display: flex;
    align-items: center;
    gap: 8px;
    white-space: nowrap;
  }
  header {
    gap: 0;
    padding: 3px;
  }
  .toggle {
    flex: 1;
    gap: 8px;
    min-width: 0;
  }
  .toggle[aria-expanded="true"] .icon:last-child {
    rotate: 90deg;
  }
  .title {
    font-weight: 500;
  }
  .open {
    color: var(--accent);
    font-size: 12px;
  }
  .mark {
    padding: 0 7px;
    border-radius: 9px;
    color: var(--muted);
    background: var(--hover);
    font-size: 11px;
    line-height: 18px;
  }
  .mark:is(.failed, .differs) {
    color: var(--danger);
    background: color-mix(in srgb, var(--danger) 10%, transparent);
  }
  section,
  .rest {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
    padding: 6px 11px 10px;
    border-top: 1px solid var(--line);
  }
  .heading {
    min-height: 24px;
    font-size: 12px;
  }
  .stale {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0;
    padding-block: 2px;
    font-size: 12px;
  }
  .heading .open {
    margin: 0 -8px 0 auto;
    padding-block: 2px;
  }
  pre,
  .table {
    max-height: 260px;
    margin: 0;
    overflow: auto;
  }
  pre {
    padding: 0 10px;
    font: 12px/19px var(--ds-font-family-code, monospace);
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  .code {
    padding: 8px 10px;
    border-radius: 8px;
    background: var(--dsw-alias-markdown-code-block);
  }
  .diff > * {
    display: block;
    margin: 0 -10px;
    padding: 0 10px;
    text-decoration: none;
  }
  ins {
    background: color-mix(in srgb, var(--dsw-alias-state-success-primary) 16%, transparent);
  }
  del {
    background: color-mix(in srgb, var(--danger) 14%, transparent);
  }
  table {
    border-collapse: collapse;
    font-size: 12px;
    font-variant-numeric: tabular-nums;
  }
  th,
  td {
    padding: 3px 10px;
    border-bottom: 1px solid var(--line);
    text-align: end;
    white-space: nowrap;
  }
  img {
    max-width: 100%;
    max-height: 360px;
    border-radius: 8px;
    /* Most figures are drawn for a white page. */
    background: white;
  }
  details,
  .more {
    border-top: 1px solid var(--line);
    font-size: 12px;
  }
  .more {
    width: 100%;
    justify-content: center;
    border-radius: 0;
  }
  summary {
    padding: 4px 11px;
    cursor: pointer;
  }
  details pre {
    margin-bottom: 8px;
  }
  .rest {
    padding: 8px 1px;
  }
`;
