import { css } from "lit";

export const boardStyles = css`
  :host {
    position: relative;
    display: block;
    min-width: 0;
    height: 100%;
    container-type: inline-size;
    color: var(--nb-text);
    background: var(--nb-bg);
    font: 13px/1.45 var(--nb-font);
  }
  :host([hidden]) {
    display: none;
  }
  .board {
    position: absolute;
    inset: 0;
    display: flex;
    flex-direction: column;
  }
  .top,
  .filters,
  .notice,
  .sheet-title {
    display: flex;
    flex: none;
    align-items: center;
    gap: 4px;
    padding: 4px 8px;
    border-bottom: 1px solid var(--nb-border);
  }
  .top {
    height: 41px;
  }
  .canvases {
    flex: none;
    max-width: 40%;
    margin-right: auto;
    padding: 0 6px 0 8px;
    font-size: 14px;
    font-weight: 600;
  }
  .canvases span {
    overflow: hidden;
    text-overflow: ellipsis;
  }
  .search {
    position: relative;
    flex: 0 1 240px;
    min-width: 90px;
    color: var(--nb-muted);
  }
  .search .icon {
    position: absolute;
    top: 7px;
    left: 8px;
  }
  .search input {
    width: 100%;
    padding-left: 28px;
    background: var(--nb-surface);
  }
  .filters {
    height: 37px;
    padding-block: 0;
    font-size: 12px;
  }
  .chips {
    display: flex;
    flex: 1;
    align-items: center;
    gap: 4px;
    min-width: 0;
    padding: 2px 16px 2px 2px;
    overflow-x: auto;
    scrollbar-width: none;
    mask-image: linear-gradient(to left, transparent, #000 16px);
  }
  .count {
    color: var(--nb-muted);
    font-size: 11px;
  }
  .filters > .quiet {
    padding: 0 6px;
    color: var(--nb-muted);
  }
  .filters > .elsewhere {
    color: var(--nb-accent);
  }
  .notice {
    align-items: baseline;
    gap: 8px;
    padding: 6px 12px;
    background: var(--nb-warning-soft);
    overflow-wrap: anywhere;
  }
  .notice > .icon {
    color: var(--nb-warning);
    translate: 0 3px;
  }
  .notice summary {
    cursor: pointer;
  }
  .notice ul {
    max-height: 120px;
    margin: 4px 0 0;
    padding-left: 18px;
    overflow: auto;
  }
  .main {
    position: relative;
    display: flex;
    flex: 1;
    min-height: 0;
  }
  .area {
    position: relative;
    flex: 1;
    min-width: 0;
    container-type: inline-size;
  }
  .view,
  .tools {
    position: absolute;
    bottom: 12px;
  }
  .view {
    left: 12px;
  }
  .tools {
    left: 50%;
    translate: -50%;
  }
  .zoom {
    width: 46px;
    padding: 0;
    color: var(--nb-muted);
    font-size: 12px;
    font-variant-numeric: tabular-nums;
  }
  .rule {
    height: 18px;
    margin: 0 3px;
    border-left: 1px solid var(--nb-border);
  }
  .empty {
    position: absolute;
    inset: 0;
    display: grid;
    place-content: center;
    justify-items: center;
    padding: 24px 24px 64px;
    color: var(--nb-muted);
    text-align: center;
    pointer-events: none;
  }
  .empty h2 {
    margin: 10px 0 4px;
    color: var(--nb-text);
    font-size: 16px;
  }
  .empty p {
    max-width: 340px;
    margin: 0 0 16px;
  }
  .empty button {
    pointer-events: auto;
  }
  .sheet {
    display: flex;
    flex: 0 0 clamp(340px, 36%, 460px);
    flex-direction: column;
    min-width: 0;
    border-left: 1px solid var(--nb-border);
    background: var(--nb-bg);
  }
  .sheet-title {
    justify-content: space-between;
    padding-left: 14px;
  }
  .sheet-title h2 {
    margin: 0;
    font-size: 13px;
    font-weight: 600;
  }
  .sheet > :last-child {
    flex: 1;
    min-height: 0;
    overflow: auto;
  }
  @container (width < 620px) {
    .tools {
      right: 8px;
      left: auto;
      translate: none;
    }
    .view {
      left: 8px;
    }
    .main:has(.sheet) .area {
      visibility: hidden;
    }
    .sheet {
      position: absolute;
      inset: 0;
      border: 0;
    }
  }
  @container (width < 460px) {
    .view :is([data-command="zoomIn"], [data-command="zoomOut"]) {
      display: none;
    }
  }
`;
