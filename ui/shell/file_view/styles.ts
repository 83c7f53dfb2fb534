import { css } from "lit";

export const fileViewStyles = css`
  .frame,
  .pane {
    display: flex;
    flex-direction: column;
    height: 100%;
    min-height: 0;
    outline: none;
  }
  .toolbar {
    display: flex;
    flex: none;
    flex-wrap: wrap;
    align-items: center;
    gap: 0 4px;
    min-height: 40px;
    padding: 4px 8px;
    border-bottom: 1px solid var(--nb-border);
    color: var(--nb-muted);
    font-size: 12px;
    white-space: nowrap;
  }
  .size {
    flex: 1;
    padding: 0 6px;
  }
  .save-state,
  .pager {
    display: flex;
    align-items: center;
    gap: 4px;
    padding: 0 4px;
  }
  .notice {
    display: flex;
    align-items: center;
    gap: 8px;
    padding: 6px 12px;
    border-bottom: 1px solid var(--nb-border);
    background: var(--nb-warning-soft);
  }
  .notice .icon {
    color: var(--nb-warning);
  }
  .note {
    flex: none;
    max-height: 20%;
    margin: 0;
    padding: 8px 14px;
    overflow: auto;
    color: var(--nb-muted);
    white-space: pre-wrap;
  }
  .pane > .clash {
    margin: 8px;
  }
  .editor,
  .grid,
  .prose,
  .picture {
    flex: 1;
    min-height: 0;
    overflow: auto;
    outline: none;
  }
  .prose {
    padding: 16px max(24px, 50% - 400px);
  }
  .picture {
    display: flex;
    padding: 16px;
    background: var(--nb-surface);
  }
  /* Light in both themes, since a figure with no background of its own mostly has black text. */
  img {
    margin: auto;
    background: repeating-conic-gradient(#fff 0 25%, #eee 0 50%) 0 0 / 16px 16px;
  }
  .fitted img {
    max-width: 100%;
    max-height: 100%;
    object-fit: contain;
  }
  table {
    border-spacing: 0;
    font-size: 12.5px;
    font-variant-numeric: tabular-nums;
  }
  th,
  td {
    max-width: 360px;
    padding: 3px 12px;
    overflow: hidden;
    border: solid var(--nb-border);
    border-width: 0 1px 1px 0;
    text-align: start;
    text-overflow: ellipsis;
    white-space: pre;
  }
  thead,
  tr > :first-child {
    position: sticky;
    inset: 0 auto auto 0;
    background: var(--nb-surface);
  }
  thead {
    z-index: 1;
  }
  .number,
  tbody th {
    text-align: end;
  }
  tbody th,
  th small,
  td i {
    color: var(--nb-muted);
    font-weight: 400;
  }
  th small {
    display: block;
  }
  tbody tr:hover {
    background: var(--nb-surface);
  }
`;
