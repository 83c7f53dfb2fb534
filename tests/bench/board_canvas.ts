/// <reference lib="dom" />
/** The time of a frame while the canvas pans, with 5,000 notes and with none. */
import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { NOTE_COLORS } from "../../server/common/board/choices.ts";
import { boardFiles, partsOf } from "../browser/board_page.ts";
import type { Row, Side } from "./measure.ts";
import { sit } from "./panel_rows.ts";
import { panel } from "./panel_servers.ts";

const NOTES = 5_000;
const COLUMNS = 80;
const FRAMES = 120;

interface Pan {
  /** The canvas's key for the view to start from. */
  readonly key: string;
  /** Pixels for each frame. */
  readonly step: number;
}

function writeBoard(root: string, count: number): void {
  const notes = Array.from({ length: count }, (_, n) => ({
    id: `n${n}`,
    title: `Finding ${n}`,
    body: `Sales in region ${n} rose by **${n % 17}%** over the quarter.\n\n- Small teams led\n- See \`table_${n}\``,
    tags: [`topic${n % 12}`],
    color: NOTE_COLORS[n % NOTE_COLORS.length],
    at: [n % COLUMNS * 288, Math.floor(n / COLUMNS) * 216],
  }));
  const edges = notes.flatMap(({ id }, n) => n % 10 === 1 ? { id: `e${n}`, fromNode: `n${n - 1}`, toNode: id } : []);
  for (const [path, text] of boardFiles(notes, { edges })) {
    Deno.mkdirSync(dirname(join(root, path)), { recursive: true });
    Deno.writeTextFileSync(join(root, path), text);
  }
}

/** Runs in the page. Turns the wheel in every frame, out and then back, and gives a frame's mean time. */
async function panOutAndBack(stage: Element, { frames, step }: { frames: number; step: number }): Promise<number> {
  const nextFrame = (): Promise<number> => new Promise(requestAnimationFrame);
  const start = await nextFrame();
  let now = start;
  for (let frame = 0; frame < frames; frame++) {
    const deltaX = frame < frames / 2 ? step : -step;
    stage.dispatchEvent(new WheelEvent("wheel", { deltaX, deltaY: deltaX / 2, cancelable: true }));
    now = await nextFrame();
  }
  return (now - start) / frames;
}

function panning(name: string, count: number, { key, step }: Pan): Side {
  return {
    name,
    async prepare(environment, cleanUp) {
      const { server, profile, root } = await sit(panel, environment, cleanUp);
      writeBoard(root, count);
      const page = await profile.newPage();
      await page.goto(server.linkTo(":board"));
      const { stage } = partsOf(page);
      await stage.press(key);
      if (count > 0) await stage.locator(key === "0" ? "nb-board-prose strong" : "canvas").first().waitFor();
      return async () => {
        await page.bringToFront();
        const elapsed = await stage.evaluate(panOutAndBack, { frames: FRAMES, step });
        assert.equal(await stage.locator("[data-node], canvas").count() > 0, count > 0);
        return elapsed;
      };
    },
  };
}

/** Half the frame rate is twice the time of a frame, so the target is a ratio of 0.5. */
function row(key: string, title: string, pan: Pan): Row {
  const comparisons = [{ sides: [panning("an empty canvas", 0, pan)], target: 0.5 }];
  return { key, title, unit: "ms", samples: 5, warmUps: 1, own: panning("notebench", NOTES, pan), comparisons };
}

export const CANVAS_ROWS: readonly Row[] = [
  row("pan", "Board of 5,000: a frame of panning, at actual size", { key: "0", step: 24 }),
  row("pan-all", "Board of 5,000: a frame of panning, all in view", { key: "1", step: 8 }),
];
