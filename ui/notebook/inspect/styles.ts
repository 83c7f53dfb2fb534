import { css } from "lit";

export const inspectorStyles = css`
  :host {
    display: flex;
    flex-direction: column;
    min-height: 0;
    font: 13px/1.45 var(--nb-font);
  }
  ul {
    margin: 0;
    padding: 0;
    list-style: none;
  }
  .scroller {
    position: relative;
    flex: 1;
    min-height: 0;
    overflow: auto;
  }
  .scroller > ul > li {
    border-top: 1px solid var(--nb-border);
    content-visibility: auto;
    contain-intrinsic-size: auto 48px;
  }
  .row {
    display: grid;
    grid-template-columns: 16px minmax(0, 1fr) auto;
    align-items: baseline;
    gap: 1px 6px;
    width: 100%;
    padding: 6px 12px 6px 10px;
    border: 0;
    border-radius: 0;
    text-align: start;
    outline-offset: -2px;
  }
  .row > .icon {
    align-self: center;
  }
  .line {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: pre;
  }
  .code {
    font: 12px/1.5 var(--nb-mono);
  }
  .row > .code {
    grid-column: 2 / -1;
  }
  small,
  .note,
  .muted {
    color: var(--nb-muted);
    font-size: 12px;
  }
  .note {
    margin: 0;
    padding: 8px 14px;
    overflow-wrap: anywhere;
  }
  .failure {
    color: var(--nb-danger);
  }
  .failure small {
    display: block;
  }
  pre {
    max-height: 240px;
    margin: 0;
    padding: 4px 8px;
    overflow: auto;
    border: 1px solid var(--nb-border);
    border-radius: var(--nb-radius);
    background: var(--nb-code-bg);
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  .detail {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 4px;
    padding: 0 12px 8px 32px;
    overflow-wrap: anywhere;
  }
`;
