/** The user's settings, which hold for all boards. */
import { dirname } from "node:path";
import { Failure } from "../common/failure.ts";
import { replaceLocked, withLock } from "../files/atomic.ts";
import { readRecord } from "../files/lenient.ts";
import { dataPath, makePrivateFolder } from "../system/home.ts";
import { Listeners } from "../common/listeners.ts";
import { encode } from "../common/bytes.ts";
import {
  type BoardSettings,
  DEFAULT_SETTINGS,
  SETTING_CHOICES,
  SETTING_GROUPS,
  type SettingGroup,
} from "../common/board/choices.ts";

const TEXT_LIMIT = 10_000;

export const settingsListeners = new Listeners();

const settingsPath = (): string => dataPath("board_settings.json");

function faultOf(name: string, value: unknown): string | undefined {
  if (!Object.hasOwn(DEFAULT_SETTINGS, name)) {
    return `is not a setting. Use ${Object.keys(DEFAULT_SETTINGS).join(", ")}`;
  }
  const choices = (SETTING_CHOICES as Record<string, readonly unknown[]>)[name];
  if (choices) return choices.includes(value) ? undefined : `is one of ${JSON.stringify(choices)}`;
  return typeof value === "string" && value.length <= TEXT_LIMIT
    ? undefined
    : `is text of up to ${TEXT_LIMIT} characters`;
}

/** A value that the file has wrong counts as not set. */
export function readSettings(): BoardSettings {
  const stored = Object.entries(readRecord(settingsPath()) ?? {}).filter(([name, value]) => !faultOf(name, value));
  return { ...DEFAULT_SETTINGS, ...Object.fromEntries(stored) };
}

export async function saveSettings(values: Record<string, unknown>, reset?: SettingGroup): Promise<void> {
  for (const [name, value] of Object.entries(values)) {
    const fault = faultOf(name, value);
    if (fault) throw new Failure("invalid_arguments", `${JSON.stringify(name)} ${fault}. Nothing was saved.`);
  }
  const dropped = Object.fromEntries((reset ? SETTING_GROUPS[reset] : []).map((name) => [name, undefined]));
  const path = settingsPath();
  makePrivateFolder(dirname(path));
  const merged = (): Uint8Array =>
    encode(`${JSON.stringify({ ...readRecord(path), ...dropped, ...values }, null, 2)}\n`);
  while (!await withLock(path, (locked) => replaceLocked(locked, [merged()]), { create: true, mode: 0o600 }));
  settingsListeners.tell();
}
