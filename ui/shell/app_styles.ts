import { css } from "lit";

export const appStyles = css`
  :host {
    display: block;
    width: 100%;
    height: 100%;
    min-width: 0;
    min-height: 240px;
  }
  /* Inherited properties cross a shadow root, so those of a foreign page are stopped here. */
  .frame {
    all: initial;
    position: relative;
    isolation: isolate;
    display: flex;
    height: 100%;
    overflow: clip;
    direction: ltr;
    visibility: inherit;
    color-scheme: inherit;
    color: var(--nb-text);
    background: var(--nb-bg);
    font: 13px/1.5 var(--nb-font);
  }
  .side {
    position: relative;
    display: flex;
    flex: none;
    flex-direction: column;
    max-width: 45%;
    border-right: 1px solid var(--nb-border);
    background: var(--nb-surface);
  }
  .narrow .side {
    position: absolute;
    z-index: 40;
    inset: 0 auto 0 0;
    max-width: calc(100% - 48px);
    box-shadow: var(--nb-shadow);
  }
  .scrim {
    position: absolute;
    z-index: 39;
    inset: 0;
    background: rgb(10 14 22 / 0.45);
  }
  .splitter {
    position: absolute;
    z-index: 1;
    inset: 0 -3px 0 auto;
    width: 5px;
    outline: none;
    cursor: col-resize;
    touch-action: none;
  }
  .splitter:is(:hover, :focus-visible, :active) {
    background: var(--nb-accent);
  }
  nb-files {
    flex: 1;
  }
  .bar {
    display: flex;
    flex: none;
    align-items: center;
    gap: 2px;
    height: 38px;
    padding-right: 6px;
    background: var(--nb-surface);
    box-shadow: inset 0 -1px var(--nb-border);
  }
  .brand {
    display: flex;
    flex: 1;
    align-items: center;
    gap: 8px;
    padding-left: 12px;
    font-size: 14px;
    font-weight: 600;
  }
  .show-files {
    margin: 0 3px 0 5px;
  }
  nb-tab-bar {
    flex: 1;
    align-self: stretch;
  }
  .board-toggle {
    flex: none;
    padding: 0 8px;
  }
  .board-toggle[aria-pressed="false"] {
    color: var(--nb-muted);
  }
  .badge {
    display: flex;
    align-items: center;
    gap: 4px;
    margin: 0 4px;
    padding: 1px 8px;
    border-radius: 11px;
    color: var(--nb-warning);
    background: var(--nb-warning-soft);
    font-size: 12px;
    white-space: nowrap;
  }
  .work {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
    isolation: isolate;
  }
  .banner {
    display: flex;
    gap: 8px;
    padding: 6px 12px;
    border-bottom: 1px solid var(--nb-border);
    color: var(--nb-warning);
    background: var(--nb-warning-soft);
  }
  .banner .icon {
    margin-top: 2px;
  }
  .banner.unauthorized {
    color: var(--nb-danger);
    background: var(--nb-danger-soft);
  }
  .stage {
    position: relative;
    flex: 1;
  }
  .stage > * {
    position: absolute;
    inset: 0;
  }
  .stage > :is(nb-notebook, nb-file) {
    width: var(--share);
  }
  .board.beside {
    left: var(--share);
    border-left: 1px solid var(--nb-border);
  }
  .board .splitter {
    inset: 0 auto 0 -3px;
  }
  nb-board {
    position: absolute;
    inset: 0;
    isolation: isolate;
  }
  /* What is in the background keeps its box, and with it its scroll position and measured heights. */
  .stage > [inert] {
    visibility: hidden;
    opacity: 0;
  }
  .drop-hint {
    z-index: 30;
    display: grid;
    place-items: center;
    margin: 12px;
    padding: 12px;
    border: 2px dashed var(--nb-accent);
    border-radius: 10px;
    color: var(--nb-accent);
    background: color-mix(in srgb, var(--nb-accent-soft) 92%, transparent);
    font-size: 15px;
    font-weight: 600;
    overflow-wrap: anywhere;
    pointer-events: none;
  }
`;
