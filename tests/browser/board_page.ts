/** Boards for the browser tests, and the ways to reach what is on one. */
import assert from "node:assert/strict";
import { COLOR_CODES } from "../../server/common/board/choices.ts";
import { sha256 } from "../blackbox/board_rig.ts";
import { becomes, eventually } from "./waiting.ts";

export const MAIN = ".noteboard/canvases/Main.canvas";
export const notePath = (id) => `.noteboard/notes/${id}.md`;

export function noteFile({ id, title, body = "", tags = [], color = "yellow", ...others }) {
  const fields = { type: "note", id, title, color, tags, created: "2026-01-02T03:04:05Z", ...others };
  const lines = Object.entries(fields).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
  return `---\n${lines.join("\n")}\n---\n${body}\n`;
}

/** The files of a board, by path. A note with `at` is on the canvas. */
export function boardFiles(notes, { nodes = [], edges = [] } = {}) {
  const placed = notes.filter(({ at }) => at).map(({ id, color = "yellow", at: [x, y, width = 260, height = 180] }) => {
    const text = `[[.noteboard/notes/${id}]]`;
    return { id, type: "text", text, x, y, width, height, color: COLOR_CODES[color], noteboard: { kind: "note" } };
  });
  return [
    ...notes.map(({ at: _, ...note }) => [notePath(note.id), noteFile(note)]),
    [MAIN, JSON.stringify({ nodes: [...nodes, ...placed], edges })],
  ];
}

export function writeBoard(box, notes, others) {
  for (const [path, text] of boardFiles(notes, others)) box.write(path, text);
}

export const NOTES = [
  { id: "a", title: "Prices", body: "Up by **four** percent.", tags: ["money"], at: [0, 0] },
  { id: "b", title: "Wages", body: "Flat since spring.", tags: ["money", "people"], color: "blue", at: [360, 0] },
  { id: "c", title: "天气", body: "Rain all week.", tags: ["weather"], color: "green", at: [0, 264] },
];

export const canvasIn = (box, path = MAIN) => JSON.parse(box.text(path));
export const nodeIn = (box, id) => canvasIn(box).nodes.find((node) => node.id === id);

export function partsOf(page) {
  const board = page.locator("nb-board");
  const stage = board.getByRole("application");
  const button = (name) => board.getByRole("button", { name, exact: typeof name === "string" });
  const evaluate = (work, argument) => board.locator("nb-board-surface").evaluate(work, argument);
  /** Where a point of the canvas is on the page. */
  const onPage = ([x, y]) =>
    evaluate((surface, point) => {
      const [{ left, top }, { x, y }] = [surface.getBoundingClientRect(), surface.session.viewport.toScreen(point)];
      return [left + x, top + y];
    }, { x, y });
  /** Waits until the page has heard of the canvas as its file has it. */
  const caughtUp = (box, path = MAIN) =>
    eventually(async () =>
      assert.equal(await evaluate(({ session }) => session.model.facts.canvasVersion), sha256(box.text(path)))
    );
  return {
    board,
    stage,
    button,
    onPage,
    card: (name) => stage.getByRole("group", { name, exact: true }),
    field: (name) => board.getByLabel(name, { exact: true }),
    view: () => evaluate((surface) => surface.session.viewport.view),
    caughtUp,
    /** Waits for something in the canvas's file, and then for the page, on which the next step works. */
    saved: (box, read, expected) => becomes(read, expected).then(() => caughtUp(box)),
    selected: () =>
      stage.locator("[data-node][data-selected]").evaluateAll((all) => all.map(({ ariaLabel }) => ariaLabel)),
    /** A menu lists what the page knew as it opened, and news of an agent's change may still be on its way. */
    async choose(menu, item) {
      const entry = page.getByRole("menu").getByText(item, { exact: true });
      await eventually(async () => {
        await button(menu).click();
        await page.getByRole("menu").waitFor();
        if (await entry.isVisible()) return;
        await page.keyboard.press("Escape");
        assert.fail(`The menu lacks ${item}`);
      });
      await entry.click();
    },
    /** From a point of the canvas or an element, to a point of the canvas. */
    async drag(from, to) {
      if (Array.isArray(from)) await page.mouse.move(...await onPage(from));
      else await from.hover();
      await page.mouse.down();
      await page.mouse.move(...await onPage(to), { steps: 2 });
      await page.mouse.up();
    },
  };
}

export async function openBoard({ page, served }) {
  await page.goto(`${served.baseUrl}?${new URLSearchParams({ token: served.token, path: ":board" })}`);
  const parts = partsOf(page);
  await parts.stage.waitFor();
  return parts;
}
