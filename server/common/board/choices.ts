/** The board's colours, measures and settings. It imports nothing, so that a page can use it too. */

export const NOTE_COLORS = ["yellow", "pink", "orange", "green", "blue", "purple", "gray"] as const;
export type NoteColor = (typeof NOTE_COLORS)[number];

/** JSON Canvas's preset for each colour. */
export const COLOR_CODES: Readonly<Record<NoteColor, string | undefined>> = {
  pink: "1",
  orange: "2",
  yellow: "3",
  green: "4",
  blue: "5",
  purple: "6",
  gray: undefined,
};

export const GRID = 24;
export const CARD = { width: 260, height: 180 } as const;

/** A pinned note names its cell for other readers of the file. A card leaves that out, having its own line for it. */
export const PIN_LINK = /^From .*(?=\s+<!-- end of pinned cell -->)/m;

/** The settings that are one of a few values, with the default first. */
export const SETTING_CHOICES = {
  captureToolbar: [true, false],
  afterCapture: ["stay", "open"],
  noteColor: NOTE_COLORS,
  grid: [true, false],
  snap: [true, false],
  wheel: ["pan", "zoom"],
  openingView: ["last", "fit"],
  distillWords: [200, 100, 400],
  distillLanguage: ["source", "zh", "en"],
  historyLimit: [50, 100, 200],
} as const;

/** The settings that are text. An empty provider and model stand for the first that is listed. */
const TEXT_SETTINGS = ["distillProvider", "distillModel", "distillInstructions"] as const;

export type BoardSettings =
  & { readonly [Name in keyof typeof SETTING_CHOICES]: (typeof SETTING_CHOICES)[Name][number] }
  & { readonly [Name in (typeof TEXT_SETTINGS)[number]]: string };

export const DEFAULT_SETTINGS = Object.fromEntries([
  ...Object.entries(SETTING_CHOICES).map(([name, [first]]) => [name, first]),
  ...TEXT_SETTINGS.map((name) => [name, ""]),
]) as BoardSettings;

/** The settings that are reset together. */
export const SETTING_GROUPS = {
  capture: ["captureToolbar", "afterCapture", "noteColor"],
  canvas: ["grid", "snap", "wheel", "openingView"],
  distill: ["distillProvider", "distillModel", "distillWords", "distillLanguage", "distillInstructions"],
  history: ["historyLimit"],
} as const satisfies Record<string, readonly (keyof BoardSettings)[]>;

export type SettingGroup = keyof typeof SETTING_GROUPS;
