/** What the board's operations do. */
export * from "./canvases.ts";
export * from "./edit_canvas.ts";
export * from "./forget.ts";
export * from "./history.ts";
export * from "./notes.ts";
export * from "./reading.ts";
export * from "./relink.ts";
