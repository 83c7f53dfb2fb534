/// <reference lib="dom" />
import { html } from "lit";
import { showDialog } from "../../kit/dialog.ts";
import type { Session } from "../session.ts";
import "./table.ts";
import type { ShownFrame } from "./table.ts";
import { tableText } from "./table_text.ts";

/** Opens the data frame that an output shows, under the name that the kernel has for it. */
export async function explore({ frame, model }: Session, shown: ShownFrame): Promise<void> {
  const heading = tableText(frame.context.language).table;
  let name: ShownFrame | string = shown;
  const onNamed = ({ target, detail }: CustomEvent<string>): void => {
    name = detail;
    (target as Element).closest("nb-dialog")?.setAttribute("heading", detail);
  };
  let draw = (): void => {};
  const stopListening = model.listen(() => draw());
  await showDialog(frame, { heading, width: 1000 }, (_finish, redraw) => {
    draw = redraw;
    return html`
      <nb-table .context=${frame.context} .path=${model.path} .name=${name} .version=${model.kernelVersion}
        @nb-named=${onNamed}></nb-table>
    `;
  });
  stopListening();
}
