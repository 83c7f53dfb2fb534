import { css } from "lit";

export const tableStyles = css`
  .scroller {
    flex: none;
    max-height: min(80vh - 190px, 570px);
    border: 1px solid var(--nb-border);
    border-radius: var(--nb-radius);
  }
  table {
    min-width: 100%;
    border-spacing: 0;
    font-size: 12.5px;
    font-variant-numeric: tabular-nums;
  }
  /* Takes up the spare width, so that a few columns stay together. */
  tr::after {
    content: "";
    display: table-cell;
    width: 100%;
    border-bottom: 1px solid var(--nb-border);
  }
  th,
  td {
    max-width: 320px;
    padding: 3px 10px;
    overflow: hidden;
    border-bottom: 1px solid var(--nb-border);
    text-align: start;
    text-overflow: ellipsis;
    white-space: pre;
  }
  thead th,
  thead td,
  .summaries td {
    white-space: nowrap;
  }
  thead,
  th:first-child {
    position: sticky;
    top: 0;
    left: 0;
    background: var(--nb-surface);
  }
  thead {
    z-index: 1;
  }
  th {
    font-weight: 600;
  }
  th:first-child {
    max-width: 140px;
    color: var(--nb-muted);
    font-weight: 400;
  }
  th small {
    display: block;
    font-size: 11px;
    font-weight: 400;
  }
  tbody tr:hover {
    background: var(--nb-surface);
  }
  .number {
    text-align: end;
  }
  .pagers,
  .pager {
    display: flex;
    align-items: center;
    gap: 2px;
  }
  .pagers {
    flex-wrap: wrap;
    justify-content: space-between;
    gap: 4px 16px;
    padding-top: 8px;
  }
  .pager span {
    margin: 0 6px;
  }
  input {
    width: 110px;
  }
  .tools {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 4px 8px;
    padding-bottom: 8px;
  }
  .tools small {
    flex: 1 1 240px;
  }
  .tools [aria-pressed="true"] {
    color: var(--nb-accent);
    background: var(--nb-accent-soft);
  }
  .sort {
    gap: 2px;
    min-height: 0;
    padding: 0;
    border: 0;
    font: inherit;
    white-space: pre;
  }
  .filters td {
    padding: 3px 4px;
  }
  .filters input {
    width: 100%;
    min-width: 96px;
    min-height: 24px;
    contain: inline-size;
  }
  [aria-invalid="true"] {
    border-color: var(--nb-danger);
  }
  [aria-busy="true"] tbody {
    opacity: 0.35;
    transition: opacity 0.1s 0.3s;
  }
  .outdated tbody {
    visibility: hidden;
  }
`;
