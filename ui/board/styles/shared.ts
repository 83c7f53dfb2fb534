import { css } from "lit";

/** What more than one of the board's elements shows. Whatever has a colour of its own is given it as `--tint`. */
export const sharedStyles = css`
  .floating {
    display: flex;
    align-items: center;
    gap: 2px;
    padding: 3px;
    border: 1px solid var(--nb-border);
    border-radius: 10px;
    background: var(--nb-bg);
    box-shadow: 0 2px 10px rgb(20 28 45 / 0.1);
  }
  .swatches {
    display: flex;
  }
  .swatch {
    width: 28px;
    padding: 5px;
    border: 0;
    border-radius: 50%;
    background: var(--tint) content-box;
    height: 28px;
  }
  .swatch:hover:enabled {
    padding: 4px;
    background: var(--tint) content-box;
  }
  .swatch[aria-pressed="true"] {
    box-shadow: inset 0 0 0 2px var(--tint);
  }
  .tags {
    display: flex;
    gap: 4px;
    overflow: hidden;
  }
  .tag {
    flex: none;
    padding: 0 7px;
    border-radius: 9px;
    background: color-mix(in srgb, var(--tint, var(--nb-muted)) 20%, transparent);
    color: var(--nb-text);
    font-size: 11px;
    line-height: 18px;
  }
  .chip {
    flex: none;
    gap: 5px;
    min-height: 24px;
    padding: 0 9px;
    border-radius: 12px;
    font-size: 12px;
  }
  .chip[aria-pressed="true"] {
    border-color: var(--nb-accent);
    color: var(--nb-accent);
    background: var(--nb-accent-soft);
  }
  .source {
    display: flex;
    flex: none;
    align-items: center;
    gap: 4px;
    color: var(--nb-muted);
    font-size: 11.5px;
    white-space: nowrap;
  }
  .source > * {
    display: inline-flex;
    align-items: center;
    gap: 5px;
    min-width: 0;
    min-height: 24px;
    padding: 0;
    border: 0;
    color: inherit;
    background: none;
    text-decoration: none;
  }
  .source > :first-child {
    margin-right: auto;
  }
  .source > :is(a, button):hover {
    color: var(--nb-accent);
  }
  .source .name {
    overflow: hidden;
    text-overflow: ellipsis;
  }
  .source .pin {
    flex: none;
    gap: 4px;
    min-height: 20px;
    padding: 0 7px;
    border-radius: 10px;
    color: var(--nb-warning);
    background: var(--nb-warning-soft);
    box-shadow: inset 0 0 0 1px color-mix(in srgb, currentColor 30%, transparent);
    font-weight: 500;
  }
  .source :is(.gone, .missing) {
    color: var(--nb-danger);
    background: var(--nb-danger-soft);
  }
  .source .refresh {
    flex: none;
    width: 24px;
  }
  .absent {
    display: flex;
    align-items: center;
    justify-content: center;
    gap: 10px;
    height: 100%;
    color: var(--nb-muted);
    font-size: 12px;
    overflow-wrap: anywhere;
  }
  .absent b {
    display: block;
    color: var(--nb-text);
    font-size: 13px;
    font-weight: 600;
  }
  .absent a {
    color: var(--nb-accent);
    font-size: 13px;
  }
  @media (pointer: coarse) {
    .floating .icon-button {
      width: 32px;
      height: 36px;
    }
  }
`;
