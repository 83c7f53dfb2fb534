/** Passages of DSH's chat on their way to the board and back, and cells and notes on their way into a message. */
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Locator } from "playwright-core";
import { replaceFile } from "../../scripts/packaging/files.ts";
import { button, editor } from "../browser/notebook_page.ts";
import { becomes, eventually } from "../browser/waiting.ts";
import { code, notebook } from "../support/notebooks.ts";
import { call, create } from "./rig.ts";
import { card, chat, composer, drag, highlighted, pageTest, photograph, say } from "./rig_page.ts";

const PATH = "sales.ipynb";
const TABLE = 'import pandas as pd\npd.DataFrame({"month": ["Jan", "Feb"], "units": [12, 19]})';
const TABLE_AS_MARKDOWN = /\| month \| units \|\n.*\n\| 0 \| Jan \| 12 \|\n\| 1 \| Feb \| 19 \|/;
const PRINTS = "print('a  <b>\\n  c')";
const FIGURE = `display({'image/svg+xml': '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'}, raw=True)`;
const FORMULAS = "Half is $\\frac{1}{2}$ of it.\n\n$$\n\\sum_{i=1}^{n} x_i^2\n$$\n\nSo much for sums.";
const ANSWER = `North **did not move** in May.\n\n${FORMULAS}\n\nSouth **did not move** in June.`;

pageTest("passages and references in DSH's chat", async (dsh, page, test) => {
  const north = await dsh.addWorkspace("north/data");
  const turn = (...lines: string[]) => chat(dsh, page, ...lines);
  const tab = (name: string) => page.getByRole("tab", { name, exact: true });
  const answer = page.locator("[data-chat-flow-kind=assistant-step]", { hasText: "in May" });
  const question = page.locator("[data-chat-flow-kind=user]");
  const edit = card(page, "Edit notebook");
  const notesFolder = join(north.path, ".noteboard", "notes");
  const notes = async () => (await dsh.api(north, "board_read")).notes;

  /** Gives the new note, and its file. It is then the only one, so that it is in sight on the board. */
  async function keep(first: Locator, last = first, how = "Save to board") {
    const old = (await notes()).map(({ id, version }) => ({ id, version }));
    if (old.length > 0) await dsh.api(north, "board_delete_notes", { notes: old });
    await drag(page, first, last);
    await button(page, how).waitFor();
    await photograph(page, `passage-selected-${selections++}`);
    await button(page, how).click();
    await becomes(async () => (await notes()).length, 1);
    const [note] = await notes();
    return { ...note, file: readFileSync(join(notesFolder, readdirSync(notesFolder)[0]), "utf8") };
  }
  let selections = 0;

  async function jump(): Promise<void> {
    await tab("Board").click();
    await page.locator("nb-board").getByRole("button", { name: /^Fit/ }).first().click();
    await page.getByRole("button", { name: /Open conversation/ }).click();
  }

  async function jumpsTo(place: Locator, text: string | RegExp): Promise<void> {
    await jump();
    await page.getByText("passage is highlighted").waitFor();
    await becomes(() => highlighted(page), text);
    await eventually(async () => {
      const { y, height } = (await place.boundingBox())!;
      const top: number = await page.evaluate(
        `[...CSS.highlights.get("notebench-passage")][0].getBoundingClientRect().y`,
      );
      assert.ok(top >= y - 2 && top < y + height && top > 60 && top < 760, JSON.stringify({ top, y }));
    });
    await photograph(page, `passage-found-${selections}`);
    await button(page, "Dismiss").click();
  }

  await page.goto(dsh.url);
  dsh.model.answer = ANSWER;
  const operations = [TABLE, PRINTS, FIGURE].map((source) => ({ op: "insert", source }));
  await dsh.turnOf(async () => {
    await say(page, create(PATH), call("edit_notebook", { path: PATH, operations, run: true }), "Any news?");
    await button(page, "Allow once").click();
  });
  dsh.model.answer = "Done.";
  await edit.getByRole("cell", { name: "Feb" }).waitFor();
  await turn("Thank you");

  await test.step("Distil is sent formulas as TeX, and the note finds them again", async () => {
    dsh.model.distilled = JSON.stringify({ title: "Halves", tags: [], body: "A half." });
    const note = await keep(answer.getByText("Half is"), answer.getByText("So much"), "Distil");
    const formulas = "Half is $\\frac{1}{2}$ of it.\n\n$$\\sum_{i=1}^{n} x_i^2$$\n\nSo much for sums.";
    assert.equal(dsh.model.distilRequests.at(-1)!.messages[1].content, formulas);
    assert.equal(note.source.text, formulas.replaceAll("\n\n", "\n"));
    assert.ok(note.file.includes("frac{1}{2}"), note.file);
    await jumpsTo(answer.getByText("Half is"), /^Half is [^]*So much for sums\.$/);
  });

  await test.step("a part of a formula is taken as the whole", async () => {
    const note = await keep(answer.locator(".katex-display .katex-html .mord.mathnormal").getByText("x"));
    assert.equal(note.body.trim(), "$$\\sum_{i=1}^{n} x_i^2$$");
  });

  await test.step("a phrase that a message has twice is found where it was selected", async () => {
    for (const at of [1, 0]) {
      const phrase = answer.getByText("did not move").nth(at);
      const { file } = await keep(phrase);
      assert.equal(/occurrence: 1/.test(file), at === 1, file);
      await jumpsTo(phrase, "did not move");
    }
  });

  await test.step("a selection over a card keeps its code, table and output, and no clock or button", async () => {
    const { body, file } = await keep(question.getByText("Any news?"), question.getByText("Thank you"));
    for (const part of [TABLE, PRINTS, "a  <b>\n  c"]) assert.ok(file.includes(`\`\`\`\n${part}\n\`\`\``), file);
    assert.match(body, TABLE_AS_MARKDOWN);
    assert.match(body, /\\\[image[^]*North \*\*did not move\*\*[^]*in June\.\n\nThank you$/m);
    assert.doesNotMatch(body, /\d:\d\d|Open|model was told|Context injection/);
  });

  await test.step("a selection can start, end or lie in a card, and is found there again", async () => {
    const source = edit.locator("pre.code").first();
    assert.equal((await keep(source)).body.trim(), `\`\`\`\n${TABLE}\n\`\`\``);
    const rows = await keep(edit.getByRole("cell", { name: "12" }), edit.getByRole("cell", { name: "19" }));
    assert.match(rows.body, /\| +\| +\| 12 \|\n(?:.*\n)?\| 1 \| Feb \| 19 \|/);
    await jumpsTo(edit.getByRole("cell", { name: "12" }), /^12\s*1\s*Feb\s*19$/);

    const inwards = await keep(question.getByText("Any news?"), source);
    assert.ok(inwards.body.trim().endsWith(`${TABLE}\n\`\`\``), inwards.body);
    const outwards = await keep(edit.locator("pre.code").nth(1), answer.getByText("in May"));
    assert.match(outwards.body, /^```\nprint[^]*North \*\*did not move\*\* in May\.\s*$/);
    await jumpsTo(edit.locator("pre.code").nth(1), /^print[^]*in May\.$/);
  });

  await test.step("a passage in a card that starts folded is unfolded, and a long output is kept whole", async () => {
    const text = Array.from({ length: 1_500 }, (_, at) => `line ${at}\n`).join("");
    const long = { ...code("count()"), outputs: [{ output_type: "stream", name: "stdout", text }] };
    dsh.box.write("north/data/long.ipynb", notebook([long, code("the_end = 1")]));
    await turn(call("read_notebook", { path: "long.ipynb" }));
    const read = card(page, "Read notebook");
    await read.getByText("Read notebook").click();
    await read.locator("nb-terminal").getByText("line 0").waitFor();
    const { body } = await keep(read.locator("pre.code").first(), read.locator("pre.code").last());
    assert.ok(body.includes(text), body.slice(0, 500));
    await jumpsTo(read.locator("pre.code").first(), /^count\(\)[^]*the_end = 1$/);
  });

  await test.step("a question that is typed during an approval goes into the message, and not the cell", async () => {
    const before = readFileSync(join(north.path, PATH), "utf8");
    await edit.getByRole("button", { name: "Open cell 2" }).click();
    await editor(page, 2).waitFor();
    await dsh.turnOf(async () => {
      await say(page, call("run_notebook_code", { path: PATH, code: "1 + 1" }));
      await button(page, "Allow once").waitFor();
      await editor(page, 2).click();
      await button(page, "Add this cell to the message").click();
      await page.keyboard.type("Why dd? ");
      await page.getByLabel("Your question").and(page.locator(":focus")).waitFor();
      await photograph(page, "question-during-approval");
      await button(page, "Allow once").click();
    });
    await composer(page).and(page.locator(":focus")).waitFor();
    await page.keyboard.type("Tell me.");
    assert.equal(await composer(page).inputValue(), `@${PATH} cell 2 Why dd? Tell me.`);
    assert.equal(await page.getByLabel("Your question").count(), 0);
    assert.equal(await editor(page, 2).innerText(), PRINTS);
    assert.equal(readFileSync(join(north.path, PATH), "utf8"), before);
    await button(page, "Close the notebook panel").click();
  });

  await test.step("cells and notes stay bubbles over a reload, and a sent message shows their labels", async () => {
    const [{ id, version }] = await notes();
    await dsh.api(north, "board_delete_notes", { notes: [{ id, version }] });
    const title = 'Q1/Q2 "plans"';
    await dsh.api(north, "noteboard_create", { notes: [{ title, body: "Try <b>annual</b>\n```\nx\n```" }] });
    await tab("Board").click();
    await page.locator("nb-board").getByRole("button", { name: /^Fit/ }).first().click();
    await page.locator("nb-board .title", { hasText: title }).click();
    await button(page, "Add to the message").click();
    await tab("Chat").click();
    const draft = `@${PATH} cell 2 Why dd? Tell me.@${title} `;
    await becomes(() => composer(page).inputValue(), draft);
    await page.reload();
    await becomes(() => composer(page).inputValue(), draft);

    await dsh.turnOf(() => composer(page).press("Enter"));
    const sent = JSON.stringify(dsh.model.requests.at(-1)!.messages);
    for (const part of [PRINTS, "Board note (material", "<b>annual</b>"]) {
      assert.ok(sent.includes(JSON.stringify(part).slice(1, -1)), part);
    }
    await becomes(() => composer(page).inputValue(), "");
    await page.reload();
    const message = question.filter({ hasText: "Tell me." });
    await becomes(() => message.locator("[data-ref-chip]").allTextContents(), [`${PATH} cell 2`, "Q1∕Q2 ″plans″"]);
    assert.doesNotMatch(await message.innerText(), /[{`]|Board note|id=/);
    await message.getByText("2 attached").click();
    await message.getByText("Try <b>annual</b>").waitFor();
    await message.getByText(PRINTS).waitFor();
    assert.equal(await composer(page).inputValue(), "");
    await photograph(page, "sent-message");
  });

  await test.step("workspaces of one name are told apart", async () => {
    await dsh.addWorkspace("south/data");
    await dsh.addWorkspace("old/south/data");
    await tab("Notebook").click();
    const titles = async () => (await page.getByLabel("Notebook folder").locator("option").allTextContents()).sort();
    await becomes(titles, ["north/data", "old/south/data", `${dsh.box.root.split("/").at(-1)}/south/data`].sort());
    await tab("Chat").click();
  });

  await test.step("a note from an archived conversation says so, and leaves the person on the board", async () => {
    const { source: { sessionId } } = await keep(answer.getByText("in June"));
    const other = await dsh.converse(north);
    await dsh.turn(other, "Hello again");
    await dsh.rpc("session.rename", { sessionId: other, title: "Second thoughts" });
    await page.locator('[data-slot="sidebar"]').getByText("Second thoughts").click();
    await dsh.rpc("workspace.archiveSession", { sessionId });
    await page.locator('[data-slot="sidebar"]').getByText("Notebook work").waitFor({ state: "detached" });
    await jump();
    await page.getByText(/is archived.*“South did not move in June\.”/).waitFor();
    await photograph(page, "archived");
    assert.ok(await page.locator("nb-board").isVisible());
  });

  await test.step("the settings card saves no Python or root that cannot be used", async () => {
    const settings = page.locator("notebench-settings");
    const stored = () => readFileSync(join(dsh.home, "settings.yaml"), "utf8");
    async function save(python: string, root: string): Promise<void> {
      await settings.getByLabel("Python").fill(python);
      await settings.getByLabel("Root folder").fill(root);
      await settings.getByRole("button", { name: "Save" }).click();
    }
    await button(page, "Settings").click();
    await button(page, "Plugins").click();
    await settings.locator("summary").click();
    const [noPython, noFolder, full] = [
      "There is no such program or environment.",
      "There is no such folder.",
      "Give the full path.",
    ];
    for (
      const [python, root, faults] of [
        ["envs/bin/python", "shelf", [full, full]],
        ["true", join(north.path, PATH), ["This program does not run as a Python.", noFolder]],
        ["python-of-no-kind", north.path, [noPython]],
        [north.path, "", [noPython]],
        [dsh.box.path("gone/python"), "~/no-such-folder", [noPython, noFolder]],
      ] as const
    ) {
      await save(python, root);
      await becomes(() => settings.locator("small.danger").allInnerTexts(), [...faults, "Nothing was saved."]);
      assert.doesNotMatch(stored(), /notebench/);
    }
    await photograph(page, "settings-refused");
    const environment = dsh.box.path("my env");
    replaceFile(join(environment, "bin", "python"), '#!/bin/sh\nexec python3 "$@"\n', 0o755);
    await save(environment, "~");
    await settings.getByText("Saved", { exact: true }).waitFor();
    await becomes(stored, /python: .*my env/);
  });
}, { mode: "workspace-write" });
