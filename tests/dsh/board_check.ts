/** The note board in DSH: its tab, tools and cards, and what it does with conversations. */
import assert from "node:assert/strict";
import type { Locator, Page } from "playwright-core";
import { button } from "../browser/notebook_page.ts";
import { becomes, eventually } from "../browser/waiting.ts";
import { code, notebook } from "../support/notebooks.ts";
import { call } from "./rig.ts";
import { also } from "./rig_model.ts";
import { card, chat, composer, highlighted, pageTest, photograph } from "./rig_page.ts";

const FINDING = "Churn fell to 4% after the <price> change.";
const DETAILS =
  "In detail, $a_1 \\le b$:\n\n3. **one** of `a_b`\n4. two\n   - *more*\n\n```python\nif a < b: pass\n```\n\n| plan | churn |\n|---|---|\n| monthly | 4 |\n\nThat is all.";
const ANSWER = `Churn fell to **4%** after the \`<price>\` change.\n\nRefunds did not move.\n\n${DETAILS}`;
const DISTILLED = { title: "Refunds are flat", tags: ["#refunds"], body: "No change in **refunds**." };

const tab = (page: Page, name: string): Locator => page.getByRole("tab", { name, exact: true });
const noteCard = (page: Page, name: string): Locator => page.locator("nb-board").getByRole("group", { name });

/** Drags over paragraphs of the chat. */
async function select(page: Page, first: string, last = first): Promise<void> {
  const paragraph = (hasText: string) =>
    page.locator("[data-chat-flow-kind=assistant-step] :is(p, li)", { hasText }).first();
  await paragraph(first).hover({ position: { x: 0, y: 10 } });
  await page.mouse.down();
  await paragraph(last).hover({ position: { x: 600, y: 10 } });
  await page.mouse.up();
}

pageTest("the note board in DSH", async (dsh, page, test) => {
  const north = await dsh.addWorkspace("north");
  const turn = (...lines: string[]) => chat(dsh, page, ...lines);
  const api = (name: string, input = {}) => dsh.api(north, name, input);
  const notes = async () => (await api("board_read")).notes;
  const noteNamed = async (name: string) => (await notes()).find(({ title }) => title === name);
  await page.goto(dsh.url);
  let sessionId = "";

  await test.step("all twelve tools and five skills are there before there is a board", async () => {
    dsh.model.answer = ANSWER;
    const names = ["extract", "organize", "compare", "actions", "synthesize"];
    const skills = await turn(...names.map((name) => call("skill", { name: `noteboard-${name}` })));
    dsh.model.answer = "Done.";
    for (const skill of skills) assert.match(skill, /noteboard_query/);
    const offered = dsh.model.requests.at(-1)!.tools!.filter((tool) => /^(noteboard|canvas)_/.test(tool.function.name));
    assert.equal(offered.length, 12);
    await page.locator('[data-slot="sidebar"]').getByText("Notebook work").waitFor();
  });

  await test.step("selected text is saved with where it came from", async () => {
    await select(page, "Churn fell");
    await button(page, "Distil").waitFor();
    await photograph(page, "board-toolbar");
    await button(page, "Save to board").click();
    await button(page, "Open note").waitFor();
    await photograph(page, "board-saved");
    const [{ title, body, source }] = await notes();
    assert.deepEqual([title, body.trim(), source.text, source.label], [
      FINDING,
      ANSWER.split("\n")[0],
      FINDING,
      "Notebook work",
    ]);
    sessionId = source.sessionId;
    const [read] = await turn(call("noteboard_read_session", { fromSeq: source.seq, toSeq: source.seq }));
    assert.deepEqual(JSON.parse(read).messages.map(({ role, text }) => [role, text]), [["assistant", ANSWER]]);
  });

  await test.step("a saved passage keeps its formula, emphasis, numbers, code and table", async () => {
    await select(page, "In detail", "That is all");
    await button(page, "Save to board").click();
    await page.getByText("Saved “In detail").waitFor();
    const { id, version, body } = (await notes()).find(({ title }) => title !== FINDING);
    assert.equal(body.trim(), DETAILS);
    await select(page, "two", "That is all");
    await button(page, "Save to board").click();
    await page.getByText("Saved “two").waitFor();
    const part = await noteNamed("two");
    assert.equal(part.body.trim(), DETAILS.slice(DETAILS.indexOf("4. two")));
    await api("board_delete_notes", { notes: [{ id, version }, { id: part.id, version: part.version }] });
  });

  await test.step("Distil follows the settings, and a failure keeps the passage at hand", async () => {
    const set = { distillWords: 100, distillLanguage: "zh", distillInstructions: "Be blunt.", afterCapture: "open" };
    await api("board_settings", { set: { ...set, noteColor: "green", distillProvider: "p", distillModel: "gone" } });
    await select(page, "Refunds did");
    await button(page, "Distil").click();
    await page.getByRole("alert").getByText("no longer lists p / gone").waitFor();
    await photograph(page, "board-distil-failed");
    assert.equal(dsh.model.distilRequests.length, 0);

    const chosen = (await (await fetch(`${dsh.url}notebench/models`)).json()).at(-1);
    await api("board_settings", { set: { distillProvider: chosen.provider, distillModel: chosen.model } });
    dsh.model.distilled = "I would rather not.";
    await button(page, "Try again").click();
    await page.getByRole("alert").getByText("was no note").waitFor();
    await button(page, "Save as it is").waitFor();
    dsh.model.distilled = `\`\`\`json\n${JSON.stringify(DISTILLED)}\n\`\`\``;
    await button(page, "Try again").click();
    await page.locator("notebench-board-tab").getByRole("group", { name: DISTILLED.title }).waitFor();

    const { model, messages: [system, passage] } = dsh.model.distilRequests.at(-1)!;
    assert.deepEqual([model, passage.content], [chosen.model, "Refunds did not move."]);
    assert.match(String(system.content), /in Chinese, in about 100 words[^]*Be blunt\./);
    const { tags, color, source } = await noteNamed(DISTILLED.title);
    assert.deepEqual([tags, color, source.text], [["refunds"], "green", "Refunds did not move."]);
    await photograph(page, "board-tab");
  });

  await test.step("the settings list DSH's models, and a test saves nothing", async () => {
    const board = page.locator("nb-board");
    await button(page, "More for the board").click();
    await page.getByRole("menuitem", { name: "Settings" }).click();
    await button(page, "Reset Distilling").click();
    await becomes(
      () => board.getByLabel("Model").inputValue().then((name) => /first listed: DeepSeek/.test(name)),
      true,
    );
    await button(page, "Test").click();
    await board.locator(".trial").getByText(DISTILLED.title).scrollIntoViewIfNeeded();
    await photograph(page, "board-settings");
    assert.equal((await notes()).length, 2);
    await board.getByRole("button", { name: "Close", exact: true }).click();
  });

  await test.step("a note reaches the model as structured text, and too much of them cannot be sent", async () => {
    async function attach(title: string): Promise<void> {
      await page.locator("nb-board-surface").press("Escape");
      await page.locator("nb-board").getByRole("button", { name: /^Fit/ }).first().click();
      await noteCard(page, title).locator(".title").click();
      await button(page, "Add to the message").click();
      await composer(page).and(page.locator(":focus")).waitFor();
    }
    const sent = () =>
      dsh.model.requests.at(-1)!.messages.map(({ content }) => String(content))
        .findLast((content) => content.startsWith("Board note"))!;
    await attach(DISTILLED.title);
    await attach(DISTILLED.title);
    await becomes(() => composer(page).inputValue(), `@${DISTILLED.title} `);
    await dsh.turnOf(() => composer(page).press("Enter"));
    const [, facts, body] = /: (\{.*\})\n```markdown\n([^]*)\n```$/.exec(sent())!;
    const { id, version } = await noteNamed(DISTILLED.title);
    assert.partialDeepStrictEqual(JSON.parse(facts), { id, version, tags: ["refunds"], source: { sessionId } });
    assert.equal(body, DISTILLED.body);

    await api("noteboard_create", {
      notes: ["Long A", "Long B"].map((title) => ({ title, body: "word ".repeat(3_300) })),
    });
    await becomes(() => composer(page).inputValue(), "");
    await attach("Long A");
    const complaint = page.getByText(/have 33,\d+ characters, and at most 32,000/);
    await Promise.all([complaint.waitFor(), attach("Long B")]);
    await photograph(page, "board-too-long");
    // DSH keeps a draft's bubbles as plain text.
    await page.reload();
    await becomes(() => composer(page).inputValue().then((draft) => draft.replace(/ +/g, " ")), "@Long A @Long B ");
    const asked = dsh.model.requests.length;
    await Promise.all([complaint.waitFor(), composer(page).press("Enter")]);
    await composer(page).and(page.locator(":read-write")).waitFor();
    assert.equal(await composer(page).inputValue(), "@Long A @Long B ");
    await composer(page).press("End");
    for (const _ of ["space", "bubble"]) await composer(page).press("Backspace");
    await dsh.turnOf(() => composer(page).press("Enter"));
    assert.equal(dsh.model.requests.length, asked + 1);
    assert.ok(sent().includes("Long A") && !sent().includes("Long B"));
  });

  await test.step("the agent's notes show as a card, with no question, and a pin opens its cell", async () => {
    await tab(page, "Chat").click();
    dsh.box.write("north/n.ipynb", notebook([code("rate = 0.04")]));
    const made = [
      { title: "Long A", body: "word ".repeat(3_300) },
      { title: "Try <b>annual</b> plans", body: "They may cut churn further.", tags: ["idea"], color: "blue" },
      { title: '公司的"外交官"', body: "第一行\n第二行", color: "pink" },
    ];
    await turn(
      call("noteboard_create", { notes: made, deduplicate: true }),
      call("canvas_add_note", { title: "The rate", notebook: "n.ipynb", cellId: "c0" }),
      call("noteboard_query", { query: "churn" }),
      call("noteboard_sessions"),
    );
    const created = card(page, "Create notes");
    await becomes(() => created.locator(".note .title").allTextContents(), [made[1].title, made[2].title]);
    await created.getByText("Duplicates skipped: 1").waitFor();
    for (const title of ["Find notes", "Find conversations"]) await card(page, title).getByText(title).click();
    await becomes(() => card(page, "Find notes").locator(".note").count(), 2);
    await card(page, "Find notes").locator(".excerpt").getByText(FINDING).waitFor();
    await card(page, "Find conversations").locator(".rows").getByText("Notebook work").waitFor();
    await photograph(page, "board-cards");
    await button(page, "Open note The rate").click();
    await noteCard(page, "The rate").getByRole("button", { name: /n\.ipynb/ }).click();
    await page.locator('notebench-dock nb-cell.current[data-id="c0"]').waitFor();
    await photograph(page, "board-and-notebook");
  });

  await test.step("the panel's source picker keeps to this machine", async () => {
    await button(page, "Fill the window").click();
    await page.getByRole("button", { name: /^Source:/ }).click();
    await page.getByRole("menu").getByText("Connect to a server…").click();
    await page.getByText("only servers on this machine can be connected").waitFor();
    await page.keyboard.press("Escape");
    await button(page, "Close the notebook panel").click();
  });

  await test.step("Open conversation finds a passage far back in another one, and offers the way back", async () => {
    // More than DSH loads at first.
    await page.goto("about:blank");
    await dsh.turn(sessionId, ...Array.from({ length: 40 }, (_, offset) => call("noteboard_sessions", { offset })));
    const other = await dsh.converse(north);
    await dsh.turn(other, "Hello again");
    await dsh.rpc("session.rename", { sessionId: other, title: "Second thoughts" });
    await page.goto(dsh.url);
    await page.locator('[data-slot="sidebar"]').getByText("Second thoughts").click();
    await page.getByText("Hello again").waitFor();
    await page.reload();
    await tab(page, "Board").click();
    await page.locator("nb-board").getByRole("button", { name: /^Fit/ }).first().click();
    const loadsOlder = page.waitForRequest((request) => /beforeSeq/.test(request.postData() ?? ""));
    await noteCard(page, FINDING).getByRole("button", { name: /Open conversation/ }).click();
    await loadsOlder;
    await becomes(() => highlighted(page), FINDING);
    await eventually(async () => {
      const { y } = (await page.locator("[data-chat-flow-key] p", { hasText: "Churn fell" }).first().boundingBox())!;
      assert.ok(y > 100 && y < 600, `The passage is at ${y}.`);
    });
    await photograph(page, "board-jump");
    await page.emulateMedia({ colorScheme: "dark" });
    await photograph(page, "board-jump-dark");
    await button(page, "Back to the board").click();
    await noteCard(page, FINDING).waitFor();
    assert.equal(await highlighted(page), "");
    await photograph(page, "board-tab-dark");
    await tab(page, "Chat").click();
    await page.getByText("Hello again").waitFor();
  });

  await test.step("the toolbar can be turned off", async () => {
    await select(page, "Done.");
    await button(page, "Distil").waitFor();
    await photograph(page, "board-toolbar-dark");
    await api("board_settings", { set: { captureToolbar: false } });
    await page.getByText("Hello again").click();
    const answered = page.waitForResponse(/board_settings/);
    await select(page, "Done.");
    await (await answered).finished();
    await page.evaluate("new Promise(requestAnimationFrame)");
    assert.equal(await button(page, "Distil").count(), 0);
  });

  await test.step("conversations are listed by workspace, and another's is read by its id", async () => {
    const outsider = await dsh.converse(await dsh.addWorkspace("south"));
    const [listed, read, missing] = await dsh.turn(
      outsider,
      call("noteboard_sessions"),
      also(call("noteboard_read_session", { sessionId, roles: ["assistant"] })),
      also(call("noteboard_read_session", { sessionId: "no-such-id" })),
    );
    assert.deepEqual(JSON.parse(listed).sessions.map(({ sessionId }) => sessionId), [outsider]);
    assert.equal(JSON.parse(read).messages[0].text, ANSWER);
    assert.match(missing, /^Error: not_found: /);
    const results = await dsh.turn(
      sessionId,
      call("noteboard_sessions", { query: "SECOND" }),
      also(call("noteboard_sessions", { limit: 1 })),
    );
    const [found, paged] = results.map((result) => JSON.parse(result));
    assert.deepEqual(found.sessions.map(({ title }) => title), ["Second thoughts"]);
    assert.partialDeepStrictEqual(paged, { total: 2, complete: false, next: { limit: 1, offset: 1 } });
  });
}, { mode: "workspace-write" });
