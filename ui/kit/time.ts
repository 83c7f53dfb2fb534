import type { Language } from "./context.ts";
import { words } from "./words.ts";

const UNITS = [["year", 31_536e6], ["month", 2_592e6], ["day", 864e5], ["hour", 36e5], ["minute", 6e4]] as const;
const formats: Partial<Record<Language, Intl.RelativeTimeFormat>> = {};

/** Such as "5m ago". */
export function timeAgo(time: string | number, language: Language): string {
  const elapsed = Date.now() - new Date(time).getTime();
  const [unit, length] = UNITS.find(([, length]) => elapsed >= length) ?? [];
  if (!unit) return words(language).justNow;
  const format = formats[language] ??= new Intl.RelativeTimeFormat(language, { style: "narrow" });
  return format.format(-Math.floor(elapsed / length!), unit);
}
