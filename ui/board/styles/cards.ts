import { css } from "lit";

/** Cards have no shadow, since blurring it is over half of what painting one costs. */
export const cardStyles = css`
  .card {
    position: absolute;
    display: flex;
    flex-direction: column;
    gap: 4px;
    padding: 10px 12px;
    overflow: clip;
    contain: strict;
    border: 1px solid var(--nb-border);
    border-radius: 10px;
    background: var(--paper, var(--nb-bg));
  }
  .card[data-colored] {
    border-color: color-mix(in srgb, var(--tint) 55%, var(--nb-bg));
    --paper: color-mix(in srgb, var(--tint) 11%, var(--nb-bg));
  }
  .card.bare {
    padding-block: 0;
    border-color: transparent;
    background: none;
  }
  .card.bare[data-colored] {
    background: color-mix(in srgb, var(--tint) 16%, transparent);
  }
  .card.bare:hover {
    border-color: var(--nb-border);
  }
  .card[data-selected] {
    outline: 2px solid var(--nb-accent);
    outline-offset: -1px;
  }
  .card[inert] {
    opacity: 0.22;
  }
  .card.unsaved {
    border-style: dashed;
  }
  .card .title {
    display: -webkit-box;
    flex: none;
    overflow: hidden;
    font-size: 14px;
    font-weight: 650;
    line-height: 1.35;
    overflow-wrap: anywhere;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
  }
  .heading {
    margin: auto -8px;
    overflow: hidden;
    font-size: 22px;
    font-weight: 650;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .body {
    position: relative;
    flex: 1;
    min-height: 0;
    overflow: clip;
  }
  .note .body:not(.scrolls)::after {
    content: "";
    position: absolute;
    inset: auto 0 0;
    height: 12px;
    background: linear-gradient(transparent, var(--paper));
  }
  .body.scrolls {
    overflow: hidden auto;
  }
  .bare .body {
    align-content: safe center;
  }
  .bare nb-board-prose {
    font-size: 15px;
  }
  .card .tags {
    flex: none;
  }
  .card .source {
    margin: -2px 0 -6px;
  }
  [data-far] .card[data-colored]:not(.bare) {
    --paper: color-mix(in srgb, var(--tint) 28%, var(--nb-bg));
  }
  [data-far] .heading {
    font-size: 30px;
    line-height: 1.2;
  }
  [data-far] .note > :not(.title, .source),
  [data-far] .source > :not(.pin) {
    display: none;
  }
  [data-far] .note .source {
    margin: auto 0 0;
    font-size: 30px;
    font-weight: 650;
  }
  [data-far] .source .pin svg {
    width: 1em;
    height: 1em;
  }
  [data-far] .note .title {
    flex: 0 1 auto;
    font-size: 34px;
    line-height: 1.2;
    -webkit-line-clamp: 4;
  }
`;
