/** Which code a library's settings bear on. That a library consults one cannot be seen, so this errs towards yes. */
import { isGuessedSetting, type Key, settingOf } from "./keys.ts";
import type { Fact, Report } from "./report.ts";

/** What the code put out. */
export type Shown = "nothing" | "text" | "figure";

/** What is known of some code, as far as that tells which settings it reads. */
export interface SettingUse {
  /** Those that it sets before it uses them. */
  readonly own: ReadonlySet<Key>;
  readonly facts: ReadonlySet<Fact>;
  readonly packages: ReadonlySet<string>;
  readonly shown: Shown;
  readonly hasWritten: boolean;
  readonly hasDrawn: boolean;
  readonly formats: boolean;
  readonly hasRunProgram: boolean;
}

export function settingUseOf(report: Report, shown: Shown, own: ReadonlySet<Key>): SettingUse {
  const [facts, packages] = [new Set(report.facts), new Set(report.packages)];
  const hasWritten = Object.values(report.files ?? {}).some(({ after }) => after && after !== "folder");
  const hasDrawn = (report.bound ?? []).some((name) => report.values[name]?.isPartial);
  const formats = facts.has("libraries") && (shown !== "nothing" || hasWritten || facts.has("text"));
  const hasRunProgram = report.caveats?.some(({ kind }) => kind === "program") ?? false;
  return { own, facts, packages, shown, hasWritten, hasDrawn, formats, hasRunProgram };
}

export function readsSetting(use: SettingUse, key: Key): boolean {
  const { own, facts, packages, shown, hasWritten, hasDrawn, formats, hasRunProgram } = use;
  if (own.has(key)) return false;
  const { group, name } = settingOf(key);
  if (group === "IPython") return shown !== "nothing";
  if (isGuessedSetting(key)) return name !== "state" && packages.has(group) && facts.has("calls");
  if (facts.has("confirms") && packages.has(group.split(".")[0])) return true;
  switch (group) {
    // Python's own lookups are heard. Native code's are not.
    case "environment":
      if (hasRunProgram || facts.has("environment")) return true;
      return name === "TZ" ? facts.has("calls") : packages.has(name.split("_")[0].toLowerCase());
    case "process":
      return facts.has("calls") || facts.has("imports");
    case "sys.path":
      return facts.has("imports");
    case "warnings":
    case "logging":
      return facts.has("calls");
    case "numpy.print":
      return formats;
    case "matplotlib":
      return shown === "figure" || packages.has(group) || (facts.has("libraries") && (hasWritten || hasDrawn));
    case "pandas":
      return /^(display|styler)\./.test(name) ? formats : packages.has(group);
    // A draw is seen in a generator's state.
    default:
      return name !== "state" && packages.has(group);
  }
}
