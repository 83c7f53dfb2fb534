import { css } from "lit";

export const editorStyles = css`
  :host {
    display: flex;
    flex-direction: column;
    gap: 8px;
    padding: 10px 14px 12px;
  }
  :host > * {
    flex: none;
  }
  .title {
    font-size: 17px;
    font-weight: 650;
    overflow-wrap: anywhere;
  }
  input.title {
    height: 34px;
    margin: 0 0 0 -6px;
    padding: 0 6px;
    border-color: transparent;
    text-overflow: ellipsis;
  }
  input.title:hover {
    border-color: var(--nb-border);
  }
  :host > textarea {
    flex: 1 0 120px;
    padding: 8px 10px;
    background: var(--nb-code-bg);
    font: 12.5px/1.55 var(--nb-mono);
    resize: none;
  }
  .row,
  .tag-field {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 4px;
  }
  .tag-field input {
    flex: 1 0 90px;
    height: 26px;
    padding: 0 6px;
    border-color: transparent;
  }
  .tag-field input:hover {
    border-color: var(--nb-border);
  }
  .saving {
    margin-left: auto;
    color: var(--nb-muted);
    font-size: 12px;
  }
  h3 {
    margin: 0 4px 0 0;
    color: var(--nb-muted);
    font-size: 12px;
    font-weight: 600;
  }
  /* WebKit would scroll sideways for a rule that reached into the padding. */
  :host > h3 {
    margin: 0;
    padding-top: 8px;
    border-top: 1px solid var(--nb-border);
  }
  :host > .preview {
    flex: 1.2 0 100px;
    overflow: auto;
  }
  .preview nb-board-prose {
    font-size: 14px;
  }
  .source {
    font-size: 12px;
  }
  blockquote {
    max-height: 80px;
    margin: 0;
    padding-left: 10px;
    overflow: auto;
    border-left: 3px solid var(--nb-border);
    color: var(--nb-muted);
    font-size: 12px;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  .row .chip {
    max-width: 100%;
    overflow: hidden;
    justify-content: start;
  }
  .trouble {
    display: grid;
    gap: 6px;
    padding: 8px 10px;
    border-radius: 8px;
    background: var(--nb-warning-soft);
  }
  .trouble b {
    font-weight: 500;
  }
  .trouble pre {
    max-height: 110px;
    margin: 0;
    padding: 6px 8px;
    overflow: auto;
    border-radius: 4px;
    background: var(--nb-bg);
    font: 12px/1.5 var(--nb-mono);
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
`;
