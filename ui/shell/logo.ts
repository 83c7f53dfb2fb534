import { html } from "lit";

/** The same drawing as ui/static/icon.svg: two cells, one the person's and one the agent's. */
export function logo(size: number): unknown {
  return html`
    <svg width=${size} height=${size} viewBox="0 0 32 32" aria-hidden="true">
      <rect x="2" y="3" width="28" height="12" rx="4" fill="#2b6fe0" />
      <rect x="2" y="17" width="28" height="12" rx="4" fill="#8250df" />
      <path d="m8 6.5 3 2.5-3 2.5M14.5 11.5h4M8 23h16" fill="none" stroke="#fff" stroke-width="2"
        stroke-linecap="round" stroke-linejoin="round" />
    </svg>
  `;
}
