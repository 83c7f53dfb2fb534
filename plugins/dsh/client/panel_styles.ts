import { css } from "lit";

export const panelStyles = css`
  :host {
    display: flex;
    flex-direction: column;
    height: 100%;
    min-width: 0;
    background: var(--dsw-alias-bg-base);
  }
  header {
    display: flex;
    flex: none;
    align-items: center;
    gap: 4px;
    height: 40px;
    padding: 0 8px 0 14px;
    border-bottom: 1px solid var(--line);
  }
  select {
    flex: none;
    max-width: 45%;
    field-sizing: content;
    font-weight: 500;
    cursor: pointer;
  }
  option {
    background: var(--dsw-alias-bg-base);
  }
  .path {
    flex: 1;
    font-size: 12px;
  }
  [role="status"] {
    color: var(--accent);
  }
  .box {
    flex: 1;
    min-height: 0;
  }
  .message {
    max-width: 520px;
    margin: auto;
    padding: 24px;
    overflow: auto;
    text-align: center;
    overflow-wrap: anywhere;
  }
  .message p {
    white-space: pre-line;
  }
  h2 {
    margin: 0;
    font-size: 15px;
  }
`;
