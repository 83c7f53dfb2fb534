import { css } from "lit";

export const ROW_HEIGHT = 30;

export const filesStyles = css`
  :host {
    display: flex;
    flex-direction: column;
    min-height: 0;
  }
  .source {
    position: relative;
    flex: none;
    gap: 8px;
    margin: 6px 8px -4px;
    padding: 0 6px;
  }
  .source .icon {
    color: var(--nb-muted);
  }
  .source .name {
    flex: 1;
    text-align: start;
  }
  .deleted {
    flex: none;
    justify-content: start;
    gap: 8px;
    margin: 2px 8px 6px;
    padding: 0 8px;
    color: var(--nb-muted);
  }
  .tools {
    display: flex;
    gap: 2px;
    padding: 8px 8px 4px;
  }
  .new {
    flex: 1;
    min-width: 0;
    margin-right: 4px;
  }
  nav {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    padding: 4px 8px 2px;
    color: var(--nb-muted);
  }
  nav button {
    max-width: 100%;
    min-height: 26px;
    padding: 0 6px;
    color: inherit;
    font-size: 12px;
  }
  nav [aria-current] {
    color: var(--nb-text);
    font-weight: 600;
  }
  input {
    flex: none;
    margin: 2px 8px 4px;
  }
  .list {
    flex: 1;
    padding: 2px 8px 8px;
    overflow: hidden auto;
  }
  ul {
    position: relative;
    margin: 0;
    padding: 0;
    list-style: none;
  }
  li {
    position: absolute;
    inset-inline: 0;
    height: ${ROW_HEIGHT}px;
    border-radius: var(--nb-radius);
  }
  li:hover,
  li:has([aria-expanded="true"]) {
    background: var(--nb-hover);
  }
  li:has([aria-current]) {
    background: var(--nb-accent-soft);
  }
  .entry {
    display: flex;
    gap: 8px;
    width: 100%;
    height: 100%;
    padding: 0 6px;
    border: 0;
    background: none;
    outline-offset: -2px;
  }
  .entry.file,
  .entry > .icon {
    color: var(--nb-muted);
  }
  .entry[aria-current] > .icon {
    color: var(--nb-accent);
  }
  .name {
    overflow: hidden;
    text-overflow: ellipsis;
    unicode-bidi: isolate;
  }
  time {
    min-width: 20px;
    flex: none;
    margin-left: auto;
    color: var(--nb-muted);
    font-size: 11px;
  }
  .folder {
    justify-content: start;
  }
  .more {
    position: absolute;
    top: 1px;
    right: 1px;
    opacity: 0;
  }
  li:is(:hover, :focus-within, :has([aria-expanded="true"])) {
    .more {
      opacity: 1;
    }
    time {
      opacity: 0;
    }
  }
  @media (hover: none) {
    .more {
      opacity: 1;
    }
    time {
      opacity: 0;
    }
  }
  .drop-target {
    background: var(--nb-accent-soft);
    outline: 2px dashed var(--nb-accent);
    outline-offset: -2px;
  }
  .note {
    display: grid;
    justify-items: center;
    gap: 8px;
    margin: 20px 8px;
    color: var(--nb-muted);
    text-align: center;
  }
`;
