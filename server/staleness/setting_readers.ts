/** Which code a library's settings bear on. That a library consults one cannot be seen, so this errs towards yes. */
import { isGuessedSetting, type Key, settingOf } from "./keys.ts";
import type { Report } from "./report.ts";

/** What the code put out. */
export type Shown = "nothing" | "text" | "figure";

export function settingsReadBy(report: Report, shown: Shown): (key: Key) => boolean {
  const [facts, packages] = [new Set(report.facts), new Set(report.packages)];
  const hasWritten = Object.values(report.files ?? {}).some(({ after }) => after);
  const hasDrawn = (report.bound ?? []).some((name) => report.values[name]?.isPartial);
  const formats = facts.has("libraries") && (shown !== "nothing" || hasWritten || facts.has("text"));
  const hasRunProgram = report.caveats?.some(({ kind }) => kind === "program") ?? false;
  return (key) => {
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
  };
}
