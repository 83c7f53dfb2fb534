import type { Api } from "../api/client.ts";

export type Theme = "light" | "dark";
export type Language = "en" | "zh";

/** What every top element of the panel is given. It is replaced, never changed, so that Lit notices. */
export interface PanelContext {
  readonly api: Api;
  readonly theme: Theme;
  readonly language: Language;
  readonly readOnly: boolean;
}
