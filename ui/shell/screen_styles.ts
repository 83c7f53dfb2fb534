import { css } from "lit";

/** A short column in the middle of an otherwise empty box. */
export const screenStyles = css`
  :host {
    display: flex;
    overflow: auto;
  }
  .column {
    width: min(440px, 100%);
    margin: auto;
    padding: 24px 24px 64px;
  }
  h1 {
    margin: 12px 0 4px;
    font-size: 20px;
    font-weight: 600;
  }
  p {
    margin: 0 0 16px;
    color: var(--nb-muted);
  }
  .row {
    display: flex;
    flex-wrap: wrap;
    gap: 8px;
  }
  .row > * {
    height: 32px;
  }
`;
