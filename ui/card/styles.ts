import { css } from "lit";

export const cardStyles = css`
  :host {
    display: block;
    min-width: 0;
    margin: 4px 0;
    overflow: clip;
    border: 1px solid var(--nb-border);
    border-radius: 12px;
    color: var(--nb-text);
    font: 13px/20px var(--nb-font);
  }
  * {
    box-sizing: border-box;
    scrollbar-width: thin;
  }
  :focus-visible {
    outline: 2px solid var(--nb-accent);
    outline-offset: -2px;
  }
  :where(button) {
    display: inline-flex;
    align-items: center;
    gap: 6px;
    padding: 4px 8px;
    border: 0;
    border-radius: 8px;
    color: inherit;
    background: none;
    font: inherit;
    cursor: pointer;
  }
  :where(button:hover) {
    background: var(--nb-hover);
  }
  .icon {
    flex: none;
  }
  .muted {
    color: var(--nb-muted);
  }
  .danger {
    color: var(--nb-danger);
  }
  .clipped {
    min-width: 0;
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  header,
  .heading {
    display: flex;
    align-items: center;
    gap: 8px;
    white-space: nowrap;
  }
  header {
    gap: 0;
    padding: 3px;
  }
  .toggle {
    flex: 1;
    gap: 8px;
    min-width: 0;
  }
  .toggle[aria-expanded="true"] .icon:last-child {
    rotate: 90deg;
  }
  .title {
    font-weight: 500;
  }
  .open {
    color: var(--nb-accent);
    font-size: 12px;
  }
  .mark {
    padding: 0 7px;
    border-radius: 9px;
    color: var(--nb-muted);
    background: var(--nb-hover);
    font-size: 11px;
    line-height: 18px;
  }
  .mark:is(.failed, .differs) {
    color: var(--nb-danger);
    background: color-mix(in srgb, var(--nb-danger) 10%, transparent);
  }
  section,
  .rest {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
    padding: 6px 11px 10px;
    border-top: 1px solid var(--nb-border);
  }
  .heading {
    min-height: 24px;
    font-size: 12px;
  }
  .remark {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0;
    min-height: 32px;
    padding-block: 2px;
    font-size: 12px;
    overflow-wrap: anywhere;
  }
  .heading .open {
    margin: 0 -8px 0 auto;
    padding-block: 2px;
  }
  pre {
    max-height: 260px;
    margin: 0;
    overflow: auto;
    padding: 0 10px;
    font: 12px/19px var(--nb-mono);
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  .code {
    padding: 8px 10px;
    border-radius: 8px;
    background: var(--nb-code-bg);
  }
  .diff > * {
    display: block;
    margin: 0 -10px;
    padding: 0 10px;
    text-decoration: none;
  }
  ins {
    background: color-mix(in srgb, var(--nb-success) 16%, transparent);
  }
  del {
    background: color-mix(in srgb, var(--nb-danger) 14%, transparent);
  }
  nb-card-outputs {
    display: block;
    max-height: 640px;
    padding: 0 10px;
    overflow: auto;
  }
  nb-card-outputs p {
    margin: 6px 0;
  }
  .notice {
    margin: 0;
    padding: 4px 11px;
    color: var(--nb-warning);
    background: var(--nb-warning-soft);
    font-size: 12px;
  }
  /* A line that had to be scrolled to could be allowed unseen. */
  .plan pre {
    max-height: none;
  }
  details,
  .more {
    border-top: 1px solid var(--nb-border);
    font-size: 12px;
  }
  .more {
    width: 100%;
    justify-content: center;
    border-radius: 0;
  }
  summary {
    padding: 4px 11px;
    cursor: pointer;
  }
  details pre {
    margin-bottom: 8px;
  }
  .rest {
    padding: 8px 1px;
  }
  .notes {
    grid-template-columns: repeat(auto-fill, minmax(190px, 1fr));
    gap: 8px;
    padding-top: 10px;
  }
  .note {
    flex-direction: column;
    align-items: stretch;
    gap: 2px;
    min-width: 0;
    padding: 8px 10px;
    border: 1px solid color-mix(in srgb, var(--tint) 45%, transparent);
    background: color-mix(in srgb, var(--tint) 12%, transparent);
    text-align: start;
  }
  .note:hover {
    background: color-mix(in srgb, var(--tint) 22%, transparent);
  }
  .excerpt {
    display: -webkit-box;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    overflow: hidden;
    font-size: 12px;
    overflow-wrap: anywhere;
  }
  .tags {
    display: flex;
    flex-wrap: wrap;
    gap: 4px;
    margin-top: 3px;
  }
  .rows {
    grid-template-columns: auto minmax(0, 1fr);
    gap: 2px 12px;
  }
`;
