import { html } from "lit";
import "../kit/common.ts";
import { showDialog } from "../kit/dialog.ts";
import { formatKeys } from "../kit/keys.ts";
import { type CommandName, commands, isOffered } from "./commands.ts";
import type { Session } from "./session.ts";

type Row = readonly [label: string, keys: readonly string[]];

export async function showHelp(session: Session): Promise<void> {
  const { text, frame } = session;
  const rowsFor = (mode?: string): Row[] =>
    (Object.keys(commands) as CommandName[])
      .filter((name) => commands[name].keys && commands[name].mode === mode && isOffered(session, name))
      .map((name) => [text[name], name === "toHeading" ? ["1…6"] : commands[name].keys!]);
  const editing: Row[] = [
    [text.complete, ["Tab"]],
    [text.inspect, ["Shift-Tab"]],
    [text.comment, ["Mod-/"]],
    [text.undoTyping, ["Mod-z"]],
  ];
  const shell: Row[] = [[text.palette, ["Mod-k", "Mod-Shift-c"]], [text.toggleFiles, ["Mod-b"]], [text.switchTab, [
    "Alt-PageUp",
    "Alt-PageDown",
  ]]];
  const section = (heading: string, rows: Row[]): unknown =>
    html`
      <h3 style="margin: 0; padding: 12px 0 4px; font-size: 13px; break-after: avoid">${heading}</h3>
      ${rows.map(([label, keys]) =>
        html`
          <div style="display: flex; align-items: center; gap: 4px; padding: 2px 0; break-inside: avoid">
            <span style="flex: 1">${label}</span>${keys.map((keys) => html`<kbd>${formatKeys(keys)}</kbd>`)}
          </div>
        `
      )}
    `;
  await showDialog(frame, { heading: text.help, width: 820 }, () =>
    html`
      <div style="columns: 300px; column-gap: 36px" tabindex="0" role="group" aria-label=${text.help}>
        ${section(text.eitherMode, [...rowsFor("both"), ...shell])} ${section(text.editMode, [
          ...editing,
          ...rowsFor("edit"),
        ])}
        ${section(text.commandMode, rowsFor())}
      </div>
    `);
}
