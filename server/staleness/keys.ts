/**
 * A key names one thing that code can read or change. A variable's key is its name, and every other has a kind and a
 * space in front.
 */
export type Key = string;
export type KeyKind = "variable" | "module" | "file" | "listing" | "setting";

/** The version of a variable or file that does not exist, and of a setting or module that is as it began. */
export const INITIAL = "";
const GUESSED_SETTING = "setting library ";

export function keyOf(kind: Exclude<KeyKind, "variable">, name: string): Key {
  return `${kind} ${name}`;
}

export function kindOf(key: Key): KeyKind {
  const space = key.indexOf(" ");
  return space < 0 ? "variable" : key.slice(0, space) as KeyKind;
}

export function nameOf(key: Key): string {
  return key.slice(key.indexOf(" ") + 1);
}

/** A setting that was guessed from the code which made it. Only running that code brings it back, and nothing undoes it. */
export function isGuessedSetting(key: Key): boolean {
  return key.startsWith(GUESSED_SETTING);
}

/** It says that a module has printed as it was imported, which bears only on outputs. */
export function isPrintingImport(key: Key): boolean {
  return key.startsWith(`${GUESSED_SETTING}printing import:`);
}

/** The group of a setting, such as `pandas`, and its name there. */
export function settingOf(key: Key): { group: string; name: string } {
  const text = isGuessedSetting(key) ? key.slice(GUESSED_SETTING.length) : nameOf(key);
  const colon = text.indexOf(":");
  return { group: text.slice(0, colon), name: text.slice(colon + 1) };
}

/** What a person would call it. Paths are from the kernel's `folder`, where they lie in that. */
export function labelOf(key: Key, folder: string): string {
  const [kind, name] = [kindOf(key), nameOf(key)];
  if (kind === "variable" || kind === "module") return name;
  if (kind !== "setting") {
    const isInside = name.startsWith(folder) && /[\\/]/.test(name[folder.length] ?? "");
    const path = isInside ? name.slice(folder.length + 1) : name;
    return kind === "file" ? path.replace(/[-.]wal$/, "") : path;
  }
  const setting = settingOf(key);
  if (setting.group === "environment") return `$${setting.name}`;
  if (isPrintingImport(key)) return `the import of ${setting.name}`;
  if (setting.group === "version") return `the version of ${setting.name}`;
  if (setting.name === "state") return `the state of ${setting.group}`;
  if (setting.group === "sys.path") return setting.group;
  if (setting.group === "warnings") return "the warning filters";
  return setting.group === "logging" ? "the logging setup" : setting.name.replace(/\(.*\)$/, "");
}
