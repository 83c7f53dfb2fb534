import { css } from "lit";

/** Everything around the cells. */
export const styles = css`
  :host {
    display: block;
    height: 100%;
    min-width: 0;
    min-height: 0;
    container-type: inline-size;
    color: var(--nb-text);
    background: var(--nb-bg);
    font: 13px/1.5 var(--nb-font);
  }
  :host([hidden]) {
    display: none;
  }
  .frame {
    position: relative;
    display: flex;
    flex-direction: column;
    height: 100%;
  }
  .main {
    position: relative;
    display: flex;
    flex: 1;
    min-height: 0;
    outline: none;
  }
  .loading {
    flex: 1;
    margin: 48px 0;
    color: var(--nb-muted);
    text-align: center;
    animation: appear 0s 0.4s backwards;
  }
  .placeholder {
    margin: 0;
    color: var(--nb-muted);
  }
  @keyframes appear {
    from {
      visibility: hidden;
    }
  }
  @keyframes spin {
    to {
      rotate: 1turn;
    }
  }

  .toolbar {
    display: flex;
    flex: none;
    align-items: center;
    gap: 2px;
    height: 38px;
    padding: 0 8px;
    border-bottom: 1px solid var(--nb-border);
  }
  .toolbar .accent {
    color: var(--nb-accent);
  }
  .divider {
    flex: none;
    width: 1px;
    height: 18px;
    margin: 0 5px;
    background: var(--nb-border);
  }
  .spacer {
    flex: 1;
  }
  .cell-type {
    justify-content: space-between;
    min-width: 96px;
    padding: 0 6px 0 8px;
  }
  .run-stale {
    flex: none;
    gap: 5px;
    min-height: 24px;
    margin-left: 4px;
    padding: 0 9px;
    border-color: transparent;
    border-radius: 12px;
    color: var(--nb-warning);
    background: var(--nb-warning-soft);
    font-size: 12px;
  }
  .run-stale:hover {
    border-color: var(--nb-warning);
  }
  .save-state {
    display: inline-flex;
    flex: none;
    align-items: center;
    gap: 5px;
    padding: 0 6px;
    color: var(--nb-muted);
    font-size: 12px;
  }
  .save-state.elsewhere {
    color: var(--nb-accent);
  }
  .save-state:is(.unsaved, .conflict) {
    color: var(--nb-warning);
    font-weight: 600;
  }
  .kernel {
    min-width: 0;
    padding: 0 8px;
    font-size: 12px;
    opacity: 1;
  }
  .kernel span {
    overflow: hidden;
    text-overflow: ellipsis;
  }
  .kernel .name {
    max-width: 180px;
  }
  .kernel .state {
    color: var(--nb-muted);
  }
  .kernel .shared {
    position: relative;
    display: flex;
    flex: none;
    align-items: center;
    gap: 4px;
    color: var(--nb-accent);
  }
  .dot {
    flex: none;
    width: 8px;
    height: 8px;
    border: 1.5px solid var(--dot, var(--nb-muted));
    border-radius: 50%;
    background: var(--dot);
  }
  [data-state="idle"] {
    --dot: var(--nb-success);
  }
  :is([data-state="busy"], [data-state="starting"]) {
    --dot: var(--nb-accent);
  }
  [data-state="waiting for input"] {
    --dot: var(--nb-warning);
  }
  [data-state="dead"] {
    --dot: var(--nb-danger);
  }

  .find {
    position: relative;
    display: flex;
    flex-wrap: wrap;
    gap: 4px 16px;
    padding: 5px 38px 5px 8px;
    border-bottom: 1px solid var(--nb-border);
    background: var(--nb-surface);
  }
  .find .row {
    display: flex;
    flex: 1 1 330px;
    align-items: center;
    gap: 2px;
    min-width: 0;
    max-width: 520px;
  }
  .find input {
    flex: 1;
    width: 0;
    margin-right: 2px;
  }
  .find input[aria-invalid="true"] {
    outline-color: var(--nb-danger);
  }
  .find .close {
    position: absolute;
    top: 5px;
    right: 8px;
  }
  .tally {
    min-width: 56px;
    color: var(--nb-muted);
    font-size: 12px;
    text-align: center;
    white-space: nowrap;
  }

  .notices {
    flex: none;
    max-height: 45%;
    overflow: auto;
  }
  .notice {
    display: flex;
    align-items: start;
    gap: 8px;
    padding: 4px 8px 4px 14px;
    border-bottom: 1px solid var(--nb-border);
    background: var(--nb-accent-soft);
  }
  .notice > .icon {
    margin-top: 6px;
    color: var(--nb-accent);
  }
  .notice.warning {
    background: var(--nb-warning-soft);
  }
  .notice.warning > .icon {
    color: var(--nb-warning);
  }
  .notice.error {
    background: var(--nb-danger-soft);
  }
  .notice.error > .icon {
    color: var(--nb-danger);
  }
  .words {
    flex: 1;
    min-width: 0;
    padding: 4px 0;
    overflow-wrap: anywhere;
  }
  .detail {
    color: var(--nb-muted);
    font-size: 12px;
    white-space: pre-wrap;
  }
  .other-text {
    display: block;
    width: 100%;
    max-height: 280px;
    margin: 6px 0 8px;
    padding: 6px 0;
    overflow: auto;
    border: 1px solid var(--nb-border);
    border-radius: var(--nb-radius);
    background: var(--nb-bg);
    font: 13px/20px var(--nb-mono);
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  textarea.other-text {
    max-width: 900px;
    padding: 6px 10px;
    resize: vertical;
  }
  .choices {
    display: flex;
    flex-wrap: wrap;
    gap: 6px;
  }
  .notices .input-prompt {
    margin: 8px;
  }

  .side {
    display: flex;
    flex: none;
    flex-direction: column;
    width: 250px;
    border-left: 1px solid var(--nb-border);
    background: var(--nb-bg);
  }
  .side:not(.outline) {
    width: 340px;
  }
  .side-title {
    display: flex;
    align-items: center;
    justify-content: space-between;
    padding: 5px 8px 3px 14px;
  }
  .side h2 {
    margin: 0;
    font-size: 13px;
    font-weight: 600;
  }
  .side > :nth-child(2) {
    flex: 1;
    min-height: 0;
  }
  nb-outline {
    padding: 0 6px 12px;
    overflow: auto;
  }
  nb-outline .placeholder {
    padding: 4px 8px;
  }
  nb-outline button {
    display: flex;
    justify-content: start;
    width: 100%;
    padding-left: calc(8px + var(--depth) * 14px);
  }
  nb-outline span {
    overflow: hidden;
    text-overflow: ellipsis;
  }
  nb-outline button[aria-current="true"] {
    color: var(--nb-accent);
    background: var(--nb-accent-soft);
  }

  /* As the room shrinks, words give way to their icons, and stay only for screen readers. */
  @container (width < 1180px) {
    .kernel:has(.shared) .name,
    .toolbar:has(.shared, .elsewhere) .run-stale span {
      display: none;
    }
  }
  @container (width < 1020px) {
    .toolbar:has(.shared, .elsewhere) :is(.wide, .cell-type) {
      display: none;
    }
  }
  @container (width < 960px) {
    .run-stale span {
      display: none;
    }
  }
  @container (width < 860px) {
    .kernel .name {
      display: none;
    }
  }
  @container (width < 760px) {
    .wide {
      display: none;
    }
    .toolbar:has(.shared, .elsewhere) .label,
    .toolbar:has(.run-stale) .saved .label {
      position: absolute;
      width: 1px;
      overflow: hidden;
      clip-path: inset(50%);
    }
    .side {
      position: absolute;
      z-index: 5;
      inset: 0 0 0 auto;
      max-width: 100%;
      box-shadow: var(--nb-shadow);
    }
  }
  @container (width < 600px) {
    .medium {
      display: none;
    }
    .side:not(.outline) {
      width: 100%;
      border-left: 0;
    }
  }
`;
