import {
  type BoardSettings,
  DEFAULT_SETTINGS,
  SETTING_GROUPS,
  type SettingGroup,
} from "../../../server/common/board/choices.ts";
import type { BoardModel } from "./board_model.ts";

/** The settings as the person has chosen them, which is ahead of the host while a save is on its way or has failed. */
export class Settings {
  /** Why the latest save failed. */
  failure?: unknown;
  #unsaved: Partial<BoardSettings> = {};
  #isSaving = false;
  readonly #model: BoardModel;
  readonly #changed: () => void;

  constructor(model: BoardModel, changed: () => void) {
    this.#model = model;
    this.#changed = changed;
  }

  get values(): BoardSettings {
    return { ...this.#model.facts.settings, ...this.#unsaved };
  }

  /** Saves these, and any that an earlier save failed to. */
  async set(changes: Partial<BoardSettings>): Promise<void> {
    this.#unsaved = { ...this.#unsaved, ...changes };
    this.#changed();
    if (this.#isSaving) return;
    this.#isSaving = true;
    for (let sent; sent !== this.#unsaved;) {
      try {
        const settings = await this.#model.call("board_settings", { set: sent = this.#unsaved });
        this.#model.facts = { ...this.#model.facts, settings };
        this.failure = undefined;
      } catch (error) {
        this.failure = error;
      }
    }
    if (!this.failure) this.#unsaved = {};
    this.#isSaving = false;
    this.#changed();
  }

  reset(group: SettingGroup): Promise<void> {
    return this.set(Object.fromEntries(SETTING_GROUPS[group].map((name) => [name, DEFAULT_SETTINGS[name]])));
  }
}
