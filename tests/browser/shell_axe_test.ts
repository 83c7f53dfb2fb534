import { code, markdown, notebook } from "../support/notebooks.ts";
import { axeFindings, panelTest } from "./panel.ts";
import { chooseForFile, entry, toast } from "./shell_parts.ts";
import { becomes } from "./waiting.ts";

const path = "report.ipynb";
const TABLE = "<table><thead><tr><th></th><th>n</th></tr></thead><tbody><tr><th>a</th><td>1</td></tr></tbody></table>";
const shows = (data) => ({ output_type: "display_data", metadata: {}, data });

const REPORT = notebook([
  markdown("# Report\nSee [a link](https://example.com), `code` and $x^2$.\n\n- [x] done\n\n> Quoted"),
  code("def f(x=1):  # A comment\n    return 'text' if x else None", {
    execution_count: 1,
    outputs: [
      { output_type: "stream", name: "stderr", text: "\x1b[33mWarning\x1b[0m\n" },
      shows({ "text/html": TABLE }),
      shows({ "application/json": { list: [1, "two", null] } }),
      shows({ "text/html": "<b>Held</b><script>1</script>" }),
    ],
  }),
]);

for (const [colorScheme, width] of [["light", 1280], ["dark", 1280], ["light", 360]]) {
  panelTest(`axe finds nothing serious in the whole panel: ${colorScheme}, ${width} px`, async (panel) => {
    const { box, page, open, served } = panel;
    const check = async (view, shown) => {
      await shown.waitFor();
      await becomes(async () => (await axeFindings(page)).map((finding) => `${view}: ${finding}`), []);
    };
    const more = async (name) => {
      await page.getByRole("button", { name: "More actions" }).click();
      await page.getByRole("menu").getByText(name, { exact: true }).click();
    };
    box.write(path, REPORT);
    box.write("folder/other.ipynb", notebook([]));

    await page.goto(served.baseUrl);
    await check("sign-in", page.locator("nb-sign-in h1"));
    await open();
    await check("welcome", page.getByText("Recently changed"));
    await page.locator("nb-welcome").getByTitle(path).click();
    await page.getByRole("heading", { name: "Report" }).waitFor();
    await (await box.agent()).run(path, "1 / 0");
    await page.getByText("division by zero").first().waitFor();
    await more("Find and replace");
    await more("Outline");
    await check("notebook", page.locator("nb-outline"));
    await more("History");
    await page.locator("nb-history .entry").first().click();
    await check("history", page.locator("nb-history .diff"));

    await page.getByRole("button", { name: /^Kernel:/ }).click();
    await check("menu", page.getByRole("menu"));
    await page.getByRole("menuitem", { name: "Change kernel…" }).click();
    await check("kernels", page.getByRole("radiogroup"));
    await page.keyboard.press("Escape");
    await more("Keyboard shortcuts");
    await check("help", page.getByRole("dialog"));
    await page.keyboard.press("Escape");

    await page.keyboard.press("Control+b");
    await entry(page, "folder").press("Delete");
    await check("files", toast(page, "is not empty"));
    await chooseForFile(page, path, "Move to…");
    await check("move", page.locator("nb-folder-picker").getByRole("button"));
  }, { colorScheme, viewport: { width, height: 1000 }, reducedMotion: "reduce" });
}
