import { css } from "lit";

export const libraryStyles = css`
  :host {
    display: flex;
    flex-direction: column;
    gap: 8px;
    padding: 10px 12px;
  }
  .scopes {
    display: flex;
    gap: 4px;
  }
  p {
    margin: 24px 12px;
    color: var(--nb-muted);
    text-align: center;
  }
  ul {
    display: grid;
    gap: 8px;
    margin: 0;
    padding: 0;
  }
  li {
    display: flex;
    align-items: start;
    min-width: 0;
    padding: 4px;
    border: 1px solid color-mix(in srgb, var(--tint) 55%, var(--nb-bg));
    border-radius: 10px;
    background: color-mix(in srgb, var(--tint) 11%, var(--nb-bg));
  }
  .entry {
    display: grid;
    flex: 1;
    grid-template-columns: minmax(0, 1fr);
    gap: 3px;
    min-width: 0;
    padding: 4px 8px;
    border: 0;
    background: none;
    text-align: start;
    white-space: normal;
    overflow-wrap: anywhere;
  }
  b {
    font-weight: 650;
  }
  .excerpt {
    display: -webkit-box;
    overflow: hidden;
    color: var(--nb-muted);
    font-size: 12px;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
  }
`;

export const settingsStyles = css`
  :host {
    display: block;
    padding: 0 14px 12px;
  }
  section {
    padding: 8px 0 10px;
  }
  section + section {
    border-top: 1px solid var(--nb-border);
  }
  h3 {
    margin: 0;
    font-size: 13px;
    font-weight: 650;
  }
  .setting {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 12px;
    min-height: 34px;
  }
  .setting select {
    flex: 0 0 188px;
    text-overflow: ellipsis;
  }
  .reset {
    padding: 0 6px;
    color: var(--nb-muted);
    font-size: 12px;
  }
  [role="switch"] {
    flex: none;
    width: 32px;
    height: 18px;
    margin: 0;
    border: 0;
    border-radius: 9px;
    outline-offset: 2px;
    background: radial-gradient(circle, var(--nb-bg) 6px, transparent 7px) left / 18px no-repeat var(--nb-muted);
    transition: background-position 0.12s;
    appearance: none;
    cursor: pointer;
  }
  [role="switch"]:checked {
    background-color: var(--nb-accent);
    background-position: right;
  }
  .tall {
    display: grid;
    gap: 6px;
    margin: 8px 0;
  }
  textarea {
    padding: 6px 8px;
    resize: vertical;
  }
  .hint {
    color: var(--nb-muted);
    font-size: 12px;
  }
  .failure {
    margin: 6px 0;
    color: var(--nb-danger);
    font-size: 12px;
    overflow-wrap: anywhere;
  }
  .trial {
    display: grid;
    gap: 4px;
    margin-top: 8px;
    padding: 10px 12px;
    border: 1px solid var(--nb-border);
    border-radius: 10px;
  }
`;
