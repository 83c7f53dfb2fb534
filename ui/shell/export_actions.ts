/// <reference lib="dom" />
/** The exports in a notebook's menu. */
import { html } from "lit";
import type { ExportChoices, ExportFormat } from "../../server/export/formats.ts";
import type { ApiOutput } from "../api/client.ts";
import { showDialog } from "../kit/dialog.ts";
import { toast } from "../kit/toast.ts";
import { words } from "../kit/words.ts";
import { attempt, underFreeName } from "./action_steps.ts";
import type { Desk } from "./desk.ts";
import { exportText } from "./export_text.ts";
import { folderOf, nameOf } from "./paths.ts";

export function exportNotebook(
  desk: Desk,
  path: string,
  format: ExportFormat,
  choices: ExportChoices = {},
): Promise<void> {
  const { api, language } = desk.context;
  const text = exportText(language);
  return attempt(desk, nameOf(path), async () => {
    await desk.flush(path);
    const name = nameOf((await api.call("export_path", { path, format })).output);
    let written!: ApiOutput<"export_notebook">;
    const write = async (output: string) =>
      written = await api.call("export_notebook", { path, format, output, ...choices });
    const file = nameOf(await underFreeName(folderOf(path), name, write));
    const secrets = [...new Set(written.secrets.flatMap(({ names }) => names))];
    const outdated = written.outdatedCellIds.length;
    const lacks = [...Map.groupBy(written.leftOut, ({ kind }) => kind)]
      .map(([kind, alike]) => text.inCells(text[kind], [...new Set(alike.map(({ index }) => index + 1))]));
    if (outdated > 0) toast(desk, text.exportedOutdated(file, outdated), { kind: "warning" });
    if (secrets.length > 0) toast(desk, text.exportedSecret(file), { kind: "warning", detail: secrets.join(", ") });
    if (lacks.length > 0) toast(desk, text.exportedInPart(file), { kind: "warning", detail: lacks.join("\n") });
    if (outdated + secrets.length + lacks.length === 0) toast(desk, text.exported(file), { kind: "success" });
  });
}

/** Asks for the title, the format and whether to show code, and then exports. */
export async function exportReport(desk: Desk, path: string): Promise<void> {
  const { language } = desk.context;
  const text = exportText(language);
  const answers = await showDialog<FormData>(desk, { heading: text.heading(nameOf(path)) }, (finish) => {
    const submit = (event: Event): void => {
      event.preventDefault();
      finish(new FormData(event.target as HTMLFormElement));
    };
    return html`
      <form id="report-choices" style="display: grid; gap: 12px" @submit=${submit}>
        <label style="display: grid; gap: 4px">
          ${text.title}
          <input name="title" autofocus autocomplete="off" placeholder=${text.titleHint}>
        </label>
        <label style="display: grid; gap: 4px">
          ${text.format}
          <select name="format">
            <option value="html">HTML</option>
            <option value="markdown">Markdown</option>
          </select>
        </label>
        <label style="display: flex; gap: 6px; align-items: center">
          <input type="checkbox" name="hideCode" checked>${text.hideCode}
        </label>
      </form>
      <button slot="actions" @click=${() => finish()}>${words(language).cancel}</button>
      <button slot="actions" class="primary" form="report-choices">${text.confirm}</button>
    `;
  });
  if (!answers) return;
  const choices = { title: String(answers.get("title")), hideCode: answers.has("hideCode") };
  await exportNotebook(desk, path, answers.get("format") as ExportFormat, choices);
}
