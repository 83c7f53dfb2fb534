import { css } from "lit";

export const cellStyles = css`
  nb-cell-list {
    --gutter: 58px;
    flex: 1;
    min-width: 0;
    padding: 20px 24px 0 10px;
    overflow: hidden auto;
    overflow-anchor: none;
    scrollbar-gutter: stable;
    scroll-padding: 24px;
    isolation: isolate;
    outline: none;
  }
  .column,
  .column-end {
    position: relative;
    max-width: 1080px;
    margin: 0 auto;
  }
  .column-end {
    height: 240px;
    padding: 14px 0 0 var(--gutter);
    color: var(--nb-muted);
    text-align: center;
  }
  .pointer-rail {
    position: sticky;
    z-index: 4;
    bottom: 0;
    height: 0;
  }
  .agent-pointer {
    position: absolute;
    bottom: 12px;
    left: 50%;
    max-width: 100%;
    translate: -50%;
    border-color: var(--nb-agent);
    border-radius: 14px;
    color: var(--nb-agent);
    background: var(--nb-agent-soft);
    box-shadow: var(--nb-shadow);
    font-size: 12px;
  }
  .agent-pointer span {
    overflow: hidden;
    text-overflow: ellipsis;
  }
  .add {
    display: flex;
    justify-content: center;
    gap: 6px;
  }
  .add button {
    gap: 3px;
    color: var(--nb-muted);
    font-size: 12px;
  }

  nb-cell {
    position: absolute;
    inset-inline: 0;
    display: grid;
    grid-template-columns: var(--gutter) minmax(0, 1fr);
    padding: 6px 0;
  }
  nb-cell:hover {
    z-index: 1;
  }
  nb-cell.current {
    z-index: 2;
  }
  nb-cell::before {
    content: "";
    position: absolute;
    inset: 6px auto 6px 0;
    width: 3px;
    border-radius: 2px;
  }
  nb-cell.agent::before {
    background: var(--nb-agent);
    opacity: 0.55;
  }
  nb-cell.current::before {
    background: var(--nb-muted);
    opacity: 0.45;
  }
  nb-cell-list:focus-within nb-cell:is(.current, .selected)::before {
    background: var(--nb-accent);
    opacity: 1;
  }
  nb-cell.selected {
    background: var(--nb-accent-soft);
  }
  nb-cell > .add {
    position: absolute;
    bottom: -9px;
    left: calc(50% - 90px);
    width: 180px;
    opacity: 0;
  }
  nb-cell > .add:hover {
    opacity: 1;
    transition: opacity 0.1s 0.1s;
  }
  nb-cell > .add button {
    min-height: 18px;
    padding: 0 8px 0 5px;
    border-radius: 9px;
    font-size: 11px;
    line-height: 1;
  }
  @media (hover: none) {
    nb-cell > .add {
      display: none;
    }
  }

  .gutter {
    position: relative;
    padding-right: 6px;
    text-align: end;
    user-select: none;
    -webkit-user-select: none;
  }
  .count {
    color: var(--nb-muted);
    font: 11px/36px var(--nb-mono);
    white-space: pre;
  }
  .run {
    position: absolute;
    top: 4px;
    right: 4px;
    color: var(--nb-accent);
    opacity: 0;
  }
  nb-cell:hover .run,
  nb-cell[data-type="markdown"] .run {
    opacity: 1;
  }
  nb-cell:hover .run + .count {
    visibility: hidden;
  }
  .fold {
    grid-area: 2 / 1;
    justify-self: end;
    margin: 2px 4px -28px 0;
    height: 24px;
    min-height: 0;
    opacity: 0;
  }
  nb-cell:hover .fold {
    opacity: 1;
  }

  .editor {
    min-height: 36px;
    border: 1px solid var(--nb-border);
    border-radius: var(--nb-radius);
    background: var(--nb-code-bg);
  }
  .sketch {
    padding: 7px 10px;
    font: 13px/20px var(--nb-mono);
    white-space: break-spaces;
    overflow-wrap: anywhere;
    tab-size: 4;
  }
  /* An empty last line takes its room, as in an editor. */
  .sketch > ::after {
    content: "\\a";
  }
  .editor:focus-within {
    border-color: var(--nb-accent);
    background: var(--nb-bg);
    box-shadow: 0 0 0 2px var(--nb-accent-soft);
  }
  .preview {
    min-height: 32px;
    padding: 4px 11px;
    border-radius: var(--nb-radius);
  }
  .outputs {
    grid-area: 2 / 2;
    min-width: 0;
    margin-top: 4px;
  }
  nb-output-area:not(:defined) {
    min-height: var(--room);
  }
  nb-output-area.outputs {
    padding: 0 11px;
  }
  .folded {
    justify-content: start;
    width: 100%;
    padding: 0 8px;
    border-style: dashed;
    color: var(--nb-muted);
    font-size: 12px;
  }
  .folded.of-source {
    min-height: 36px;
    font-family: var(--nb-mono);
  }
  .folded span {
    overflow: hidden;
    text-overflow: ellipsis;
  }

  .marks {
    display: flex;
    flex-wrap: wrap;
    gap: 0 12px;
    padding: 3px 11px 0;
    color: var(--nb-muted);
    font-size: 11px;
    line-height: 16px;
  }
  .marks span {
    display: inline-flex;
    align-items: center;
    gap: 4px;
    font-variant-numeric: tabular-nums;
    overflow-wrap: anywhere;
  }
  .marks .fresh .icon {
    color: var(--nb-success);
  }
  .marks .outdated {
    color: var(--nb-warning);
  }
  nb-cell.outdated .count {
    color: var(--nb-warning);
    font-weight: 700;
  }
  nb-cell.outdated .editor:not(:focus-within) {
    border-color: color-mix(in srgb, var(--nb-warning) 55%, var(--nb-border));
  }
  .marks :is(.failed, .missing) {
    color: var(--nb-danger);
  }
  .marks .running {
    color: var(--nb-accent);
  }
  .marks .running .icon {
    animation: spin 1s linear infinite;
  }
  .marks .by-agent {
    color: var(--nb-agent);
  }

  .actions {
    position: absolute;
    top: -16px;
    right: 8px;
    display: flex;
    padding: 1px;
    border: 1px solid var(--nb-border);
    border-radius: var(--nb-radius);
    background: var(--nb-bg);
  }
  .actions .icon-button,
  .grip {
    width: 26px;
    min-height: 22px;
    border-radius: 4px;
  }
  .actions .icon {
    width: 14px;
    height: 14px;
  }
  .grip {
    display: grid;
    place-items: center;
    color: var(--nb-muted);
    cursor: grab;
    touch-action: none;
    user-select: none;
    -webkit-user-select: none;
  }
  .dragging {
    cursor: grabbing;
    user-select: none;
    -webkit-user-select: none;
  }
  .dragging nb-cell:is(.current, .selected) {
    opacity: 0.5;
  }
  .drop-line {
    position: absolute;
    z-index: 3;
    inset-inline: 0;
    height: 3px;
    margin-top: -1px;
    border-radius: 2px;
    background: var(--nb-accent);
  }

  .error-actions {
    display: flex;
    grid-column: 2;
    gap: 6px;
    margin-top: 6px;
    font-size: 12px;
  }

  .input-prompt {
    display: flex;
    grid-column: 2;
    align-items: end;
    gap: 6px;
    margin-top: 6px;
    padding: 6px 6px 6px 11px;
    border-radius: var(--nb-radius);
    background: var(--nb-accent-soft);
  }
  .input-prompt label {
    display: flex;
    flex: 1;
    flex-wrap: wrap;
    align-items: center;
    gap: 4px 8px;
    min-width: 0;
    font-family: var(--nb-mono);
    overflow-wrap: anywhere;
  }
  .input-prompt span {
    white-space: pre-wrap;
  }
  .input-prompt input {
    flex: 1 1 120px;
    width: 0;
  }

  @container (width < 600px) {
    nb-cell-list {
      --gutter: 38px;
      /* Safari's scrollbar lies over the padding. */
      padding-inline: 3px 10px;
    }
    .gutter {
      padding-right: 3px;
    }
    .count {
      font-size: 10px;
    }
  }
`;
