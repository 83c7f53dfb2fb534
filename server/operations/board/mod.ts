import * as canvasTools from "./canvas_tools.ts";
import * as noteTools from "./note_tools.ts";
import * as panel from "./panel.ts";

export const BOARD_OPERATIONS = [
  ...Object.values(noteTools),
  ...Object.values(canvasTools),
  ...Object.values(panel),
] as const;
