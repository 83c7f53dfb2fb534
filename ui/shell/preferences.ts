/// <reference lib="dom" />
import type { Language, Theme } from "../kit/context.ts";
import type { MenuItem } from "../kit/menu.ts";
import { recall, remember } from "../kit/storage.ts";
import { shellText } from "./text.ts";

/** A tag such as "zh-CN" as one of the panel's languages. */
export function languageFor(tag: string | undefined): Language {
  return /^zh\b/i.test(tag ?? "") ? "zh" : "en";
}

/** The full page's theme and language: the system's, until the person chooses. */
export class Preferences {
  readonly #dark = matchMedia("(prefers-color-scheme: dark)");
  readonly #onChange: () => void;
  #chosen = recall<{ theme?: Theme; language?: Language }>("preferences") ?? {};

  constructor(onChange: () => void) {
    this.#onChange = onChange;
    this.#dark.addEventListener("change", onChange);
    addEventListener("languagechange", onChange);
  }

  get theme(): Theme {
    return this.#chosen.theme ?? (this.#dark.matches ? "dark" : "light");
  }

  get language(): Language {
    return languageFor(this.#chosen.language ?? navigator.languages.find((tag) => /^(en|zh)\b/i.test(tag)));
  }

  menu(): MenuItem[] {
    const text = shellText(this.language);
    const choice = (label: string, key: "theme" | "language", value?: Theme | Language): MenuItem => ({
      label,
      checked: this.#chosen[key] === value,
      run: () => {
        remember("preferences", this.#chosen = { ...this.#chosen, [key]: value });
        this.#onChange();
      },
    });
    return [
      choice(text.systemTheme, "theme"),
      choice(text.light, "theme", "light"),
      choice(text.dark, "theme", "dark"),
      "separator",
      choice(text.systemLanguage, "language"),
      choice("English", "language", "en"),
      choice("中文", "language", "zh"),
    ];
  }
}
