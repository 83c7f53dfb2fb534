import { html } from "lit";
import { showDialog } from "../kit/dialog.ts";
import { formatKeys } from "../kit/keys.ts";
import { COMMAND_NAMES, commands, isOffered } from "./commands.ts";
import type { Session } from "./session.ts";

export async function showHelp(session: Session): Promise<void> {
  const { frame, text } = session;
  const rows = COMMAND_NAMES.filter((name) =>
    commands[name].keys && isOffered(session, name) && (name !== "read" || session.isReadOnly)
  )
    .map((name) => [text[name], formatKeys(commands[name].keys![0]).replace("Arrow", "↑↓←→")]);
  await showDialog(frame, { heading: text.help, width: 700 }, () =>
    html`
      <p style="margin: 0 0 12px; color: var(--nb-muted)">${text.pointerHint}</p>
      <div style="columns: 260px; column-gap: 36px" tabindex="0" role="group" aria-label=${text.help}>
        ${rows.map(([label, keys]) =>
          html`<div style="display: flex; justify-content: space-between; padding: 2px 0">${label}<kbd>${keys}</kbd></div>`
        )}
      </div>
    `);
}
