import { css } from "lit";

/** The variables that every element takes its look from. They are set once, on the app, by its `theme` attribute. */
export const themeVariables = css`
  :host {
    color-scheme: light;
    --nb-bg: #ffffff;
    --nb-surface: #f6f7f9;
    --nb-code-bg: #f7f8fa;
    --nb-hover: #e9ecf1;
    --nb-border: #dce0e7;
    --nb-text: #1c2330;
    --nb-muted: #586274;
    --nb-accent: #1a5fd0;
    --nb-accent-soft: #e6effd;
    --nb-on-accent: #ffffff;
    --nb-agent: #7038d1;
    --nb-agent-soft: #f3edfe;
    --nb-danger: #bf2431;
    --nb-danger-soft: #fdeeef;
    --nb-warning: #8a5700;
    --nb-warning-soft: #fff5dc;
    --nb-success: #17753c;
    --nb-success-soft: #e6f6eb;
    --nb-shadow: 0 8px 28px rgb(20 28 45 / 0.14), 0 1px 3px rgb(20 28 45 / 0.1);
    --nb-radius: 6px;
    --nb-font: -apple-system, BlinkMacSystemFont, "Segoe UI", Roboto, "Noto Sans", Ubuntu, Arial, "PingFang SC",
  "Microsoft YaHei", "Noto Sans CJK SC", sans-serif;
    --nb-mono:
      ui-monospace, "SF Mono", "Cascadia Mono", Menlo, Consolas, "DejaVu Sans Mono", "Liberation Mono", monospace;
  }
  :host([theme="dark"]) {
    color-scheme: dark;
    --nb-bg: #16181d;
    --nb-surface: #1c1f26;
    --nb-code-bg: #1e2129;
    --nb-hover: #2a2f39;
    --nb-border: #323843;
    --nb-text: #e2e5eb;
    --nb-muted: #9da6b5;
    --nb-accent: #78adff;
    --nb-accent-soft: #1d2d48;
    --nb-on-accent: #0d1a30;
    --nb-agent: #bfa0ff;
    --nb-agent-soft: #2a2341;
    --nb-danger: #ff8e94;
    --nb-danger-soft: #3a1f24;
    --nb-warning: #edbd5c;
    --nb-warning-soft: #352b16;
    --nb-success: #62cf8b;
    --nb-success-soft: #172f22;
    --nb-shadow: 0 10px 32px rgb(0 0 0 / 0.5), 0 1px 3px rgb(0 0 0 / 0.4);
  }
`;

/** Buttons and fields. Element selectors are inside `:where`, so that any rule of an element's own outweighs them. */
export const controls = css`
  *,
  *::before,
  *::after {
    box-sizing: border-box;
    scrollbar-width: thin;
    /* Firefox would take the desktop's colours, which are light in the dark theme too. */
    scrollbar-color: color-mix(in srgb, var(--nb-muted) 60%, transparent) transparent;
  }
  [hidden] {
    display: none !important;
  }
  :where(:focus-visible) {
    outline: 2px solid var(--nb-accent);
    outline-offset: -1px;
  }
  :where(button, input, select, textarea) {
    font: inherit;
    color: var(--nb-text);
    border: 1px solid var(--nb-border);
    border-radius: var(--nb-radius);
    background: var(--nb-bg);
  }
  :where(button) {
    display: inline-flex;
    align-items: center;
    justify-content: center;
    gap: 6px;
    min-height: 28px;
    padding: 0 10px;
    white-space: nowrap;
    cursor: pointer;
  }
  :where(button:hover:enabled) {
    background: var(--nb-hover);
  }
  :where(:disabled) {
    opacity: 0.45;
    cursor: default;
  }
  :where(input:not([type="checkbox"], [type="radio"]), select) {
    min-width: 0;
    height: 28px;
    padding: 0 8px;
  }
  :where(input) {
    accent-color: var(--nb-accent);
  }
  ::placeholder {
    color: var(--nb-muted);
    opacity: 1;
  }
  .primary,
  .danger {
    border-color: transparent;
    color: var(--nb-on-accent);
    background: var(--nb-accent);
    font-weight: 500;
    outline-offset: 2px;
  }
  .danger {
    background: var(--nb-danger);
  }
  :is(.primary, .danger):where(:hover:enabled) {
    filter: brightness(1.1);
  }
  .icon-button,
  .quiet {
    border-color: transparent;
    background: none;
  }
  .icon-button {
    flex: none;
    width: 28px;
    padding: 0;
    color: var(--nb-muted);
  }
  :is(.icon-button, .quiet):where(:hover:enabled, [aria-expanded="true"][aria-haspopup]) {
    color: var(--nb-text);
    background: var(--nb-hover);
  }
  :is(.icon-button, .quiet):where([aria-pressed="true"]) {
    color: var(--nb-accent);
    background: var(--nb-accent-soft);
  }
  .icon {
    flex: none;
    vertical-align: -3px;
  }
  :where(kbd) {
    padding: 1px 5px;
    border: 1px solid var(--nb-border);
    border-bottom-width: 2px;
    border-radius: 4px;
    background: var(--nb-surface);
    font: 11px/1.4 var(--nb-mono);
    white-space: nowrap;
  }
  .visually-hidden {
    position: absolute;
    width: 1px;
    height: 1px;
    overflow: hidden;
    clip-path: inset(50%);
    white-space: nowrap;
  }
  @media (prefers-reduced-motion: reduce) {
    *,
    *::before,
    *::after {
      animation: none !important;
      transition: none !important;
    }
  }
`;
