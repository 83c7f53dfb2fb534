import { css } from "lit";

/** Inside `.steady`, `--pixel` is one pixel of the screen, for what keeps its size at every zoom. */
export const surfaceStyles = css`
  :host {
    position: absolute;
    inset: 0;
  }
  .stage {
    position: absolute;
    inset: 0;
    overflow: clip;
    contain: strict;
    outline: none;
    background: var(--nb-surface);
    touch-action: none;
    user-select: none;
    -webkit-user-select: none;
  }
  .stage:focus-visible::after {
    content: "";
    position: absolute;
    inset: 0 0 auto;
    height: 2px;
    background: var(--nb-accent);
  }
  .stage:is(.grabbing, [data-hand]) {
    cursor: grab;
  }
  .stage.dragging:is(.grabbing, [data-hand]) {
    cursor: grabbing;
  }
  .grid {
    position: absolute;
    inset: calc(-1.5 * var(--spacing));
    background: radial-gradient(circle, color-mix(in srgb, var(--nb-muted) 28%, transparent) 0.9px, transparent 1.3px) 0 0
      / var(--spacing) var(--spacing);
    pointer-events: none;
    will-change: translate;
  }
  .world,
  .steady,
  .edges {
    position: absolute;
    top: 0;
    left: 0;
  }
  .overview {
    position: absolute;
  }
  .edges {
    width: 1px;
    height: 1px;
    overflow: visible;
    pointer-events: none;
  }
  .edge {
    color: var(--tint);
    fill: none;
    stroke-linejoin: round;
  }
  .edge[data-selected] {
    color: var(--nb-accent);
  }
  .edge[data-dimmed] {
    opacity: 0.2;
  }
  .line {
    stroke: currentColor;
    stroke-width: max(2px, var(--pixel));
  }
  .edge:hover .line,
  .edge[data-selected] .line {
    stroke-width: max(3px, 2 * var(--pixel));
  }
  .arrows {
    fill: currentColor;
  }
  .reach {
    stroke-width: calc(16 * var(--pixel));
    pointer-events: stroke;
    cursor: pointer;
  }
  .edge-label {
    position: absolute;
    width: max-content;
    max-width: 220px;
    padding: 1px 8px;
    border: 1px solid var(--nb-border);
    border-radius: 10px;
    background: var(--nb-bg);
    font-size: 12px;
    text-align: center;
    translate: -50% -50%;
    overflow-wrap: anywhere;
  }
  .group {
    position: absolute;
    border: max(1.5px, var(--pixel)) solid color-mix(in srgb, var(--tint) 55%, transparent);
    border-radius: 14px;
    background: color-mix(in srgb, var(--tint) 8%, transparent);
  }
  .group[data-selected] {
    border-color: var(--nb-accent);
  }
  .group-label {
    position: absolute;
    bottom: calc(100% + 0.35em);
    left: 0;
    max-width: 100%;
    padding: 0.1em 0.65em;
    overflow: hidden;
    border-radius: 0.45em;
    background: color-mix(in srgb, var(--tint) 24%, var(--nb-surface));
    font-size: max(14px, 11 * var(--pixel));
    font-weight: 600;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .marquee,
  .frame {
    position: absolute;
    pointer-events: none;
  }
  .marquee {
    outline: var(--pixel) solid var(--nb-accent);
    background: color-mix(in srgb, var(--nb-accent) 10%, transparent);
  }
  .frame[data-several] {
    outline: var(--pixel) dashed var(--nb-accent);
  }

  /* A handle is drawn at its size on the screen and then scaled, since a border cannot be thinner than a pixel. */
  [data-resize],
  [data-port],
  [data-end] {
    position: absolute;
    pointer-events: auto;
  }
  :is([data-resize="nw"], [data-resize="ne"], [data-resize="se"], [data-resize="sw"], [data-port], [data-end]) {
    --reach: calc(20 * var(--pixel));
    width: var(--reach);
    height: var(--reach);
    translate: -50% -50%;
    background: radial-gradient(circle, var(--handle, var(--nb-bg)) calc(3 * var(--pixel)), var(--nb-accent) calc(3.6 *
      var(--pixel)) calc(4.6 * var(--pixel)), transparent calc(5.2 * var(--pixel)));
  }
  [data-resize="n"],
  [data-resize="s"] {
    width: 100%;
    height: calc(8 * var(--pixel));
    translate: 0 -50%;
    cursor: ns-resize;
  }
  [data-resize="e"],
  [data-resize="w"] {
    width: calc(8 * var(--pixel));
    height: 100%;
    translate: -50% 0;
    cursor: ew-resize;
  }
  [data-resize^="s"] {
    top: 100%;
  }
  [data-resize$="e"] {
    left: 100%;
  }
  [data-resize="nw"],
  [data-resize="se"] {
    cursor: nwse-resize;
  }
  [data-resize="ne"],
  [data-resize="sw"] {
    cursor: nesw-resize;
  }
  [data-port],
  [data-end] {
    --away: calc(15 * var(--pixel));
    --handle: var(--nb-accent);
    top: 50%;
    left: 50%;
    cursor: crosshair;
  }
  :is([data-port], [data-end]):hover {
    scale: 1.4;
  }
  [data-port="top"] {
    top: calc(0% - var(--away));
  }
  [data-port="bottom"] {
    top: calc(100% + var(--away));
  }
  [data-port="left"] {
    left: calc(0% - var(--away));
  }
  [data-port="right"] {
    left: calc(100% + var(--away));
  }
  .caption {
    position: absolute;
    padding: 10px 12px;
    border: 0;
    border-radius: 8px;
    outline: calc(2 * var(--pixel)) solid var(--nb-accent);
    font-size: 15px;
    resize: none;
    user-select: text;
    -webkit-user-select: text;
  }
  .caption:is(.on-edge, .on-group) {
    width: 14em;
    padding: 0.2em 0.6em;
    overflow: hidden;
    font-size: max(14px, 13 * var(--pixel));
  }
  .on-edge {
    translate: -50% -50%;
    text-align: center;
  }
  .on-group {
    translate: 0 -120%;
  }
  .clash {
    position: absolute;
    top: 6px;
    right: 12px;
    width: min(340px, 100% - 24px);
    box-shadow: var(--nb-shadow);
    user-select: text;
    -webkit-user-select: text;
  }
  .prompt {
    position: absolute;
    top: 12px;
    left: 50%;
    width: max-content;
    max-width: calc(100% - 24px);
    padding: 6px 12px;
    translate: -50%;
    pointer-events: none;
  }
`;
