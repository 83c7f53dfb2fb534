/** All that a person can do to files, folders and tabs. The first paint needs none of it: see `Desk.act`. */
export * from "./action_steps.ts";
export * from "./deleted_list.ts";
export * from "./file_actions.ts";
export * from "./file_menus.ts";
export * from "./folder_actions.ts";
export * from "./palette.ts";
export * from "./palette_items.ts";
export * from "./tab_menu.ts";
export * from "./upload.ts";
