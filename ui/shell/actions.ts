/** All that a person can do to files, folders and tabs. The first paint needs none of it: see `Desk.act`. */
export * from "./file_actions.ts";
export * from "./folder_actions.ts";
export * from "./tab_menu.ts";
export * from "./upload.ts";
