import { css } from "lit";

export const chatStyles = css`
  :host {
    display: block;
    color: var(--nb-text);
    font: 13px/20px var(--nb-font);
  }
  nb-card {
    margin: 0;
    background: var(--nb-bg);
  }
  time {
    padding: 0 4px;
    color: var(--nb-muted);
    font-size: 12px;
  }
  .tools {
    display: flex;
    flex: 1;
    flex-wrap: wrap;
    align-items: center;
    gap: 2px 6px;
    min-width: 0;
  }
  .actions {
    display: flex;
    margin: 0 -8px 0 auto;
  }
  button {
    min-height: 24px;
    padding: 0 8px;
    font-size: 12px;
  }
  .actions button {
    border-radius: 8px;
    color: var(--nb-accent);
  }
  .state {
    max-width: 100%;
    overflow: hidden;
    padding: 0 7px;
    border-radius: 9px;
    color: var(--nb-muted);
    background: var(--nb-hover);
    font-size: 11px;
    line-height: 18px;
    text-overflow: ellipsis;
  }
  .state.now {
    color: var(--nb-accent);
    background: var(--nb-accent-soft);
  }
  .state.outdated,
  .news {
    color: var(--nb-warning);
    background: var(--nb-warning-soft);
  }
  .news {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 4px 8px;
    padding: 4px 10px;
    border-radius: 8px;
    font-size: 12px;
    overflow-wrap: anywhere;
  }
  .news[slot="news"] {
    border-radius: 0;
  }
  .news :is(details, .detail) {
    width: 100%;
  }
  .news code {
    user-select: all;
  }
  .editor {
    max-height: 420px;
    overflow: auto;
    border: 1px solid var(--nb-border);
    border-radius: 8px;
    background: var(--nb-code-bg);
  }
  .editor:focus-within {
    border-color: var(--nb-accent);
  }
`;
