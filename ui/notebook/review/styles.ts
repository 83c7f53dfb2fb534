import { css } from "lit";
import { diffStyles } from "../../kit/diff.ts";

export const comparisonStyles = css`
  ${diffStyles} .comparison,
    .change .about {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 4px 6px;
    font-size: 12.5px;
  }
  .comparison {
    flex: none;
    padding: 4px 8px 4px 14px;
    border-top: 1px solid var(--nb-border);
    background: var(--nb-agent-soft);
  }
  :is(.comparison, .change .about) > span {
    flex: 1 1 140px;
    overflow-wrap: anywhere;
  }
  :is(.comparison, .change) button {
    min-height: 24px;
  }
  .change {
    grid-column: 2;
    min-width: 0;
    margin: 4px 0;
    padding: 4px 6px 4px 10px;
    border-radius: var(--nb-radius);
    background: var(--nb-agent-soft);
  }
  .change.inserted {
    background: var(--nb-success-soft);
  }
  .change.deleted {
    border: 1px dashed var(--nb-danger);
    background: none;
  }
  .change .diff {
    margin: 4px 0 2px;
  }
  .change .figures {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: 8px;
    margin: 4px 0 2px;
    font-size: 12px;
  }
  .change figure {
    margin: 0;
  }
  /* A row before the cell's own, below its action bar. */
  .deleted-above {
    grid-area: span 1 / 2 / 1;
    min-width: 0;
    margin: 4px 0 8px;
  }
  .deleted-above ~ :is(.gutter, .body) {
    grid-row: 1;
  }
  .all-deleted {
    max-height: 50%;
    padding: 0 14px;
    overflow: auto;
  }
`;
