/// <reference lib="dom" />
/** The column beside the cells, which shows one view at a time. All but the outline are loaded when first opened. */
import { html } from "lit";
import { X } from "lucide";
import { iconButton } from "../kit/icon.ts";
import { Later } from "./later.ts";
import "./outline.ts";
import type { Session, SidePanel } from "./session.ts";

const historyElement = new Later(() => import("../kit/notebook/history.ts"));
const variablesElement = new Later(() => import("./inspect/variables.ts"));
const verifyElement = new Later(() => import("./inspect/verify.ts"));

function view(session: Session, side: SidePanel): unknown {
  const { frame, frame: { context }, model: { path, version, kernelVersion } } = session;
  const reveal = ({ detail }: CustomEvent<{ cellId: string }>): void => {
    frame.giveWay();
    session.reveal([detail.cellId], "top");
  };
  switch (side) {
    case "outline":
      return html`<nb-outline .session=${session}></nb-outline>`;
    case "history":
      return historyElement.for(session) &&
        html`<nb-history .context=${context} .path=${path} .version=${version} @nb-reveal=${reveal}></nb-history>`;
    case "variables":
      return variablesElement.for(session) &&
        html`<nb-variables .context=${context} .path=${path} .version=${kernelVersion}></nb-variables>`;
    case "verify":
      return verifyElement.for(session) && html`
        <nb-verify .session=${session} .context=${context} .path=${path} .version=${version}
          @nb-reveal=${reveal}></nb-verify>
      `;
  }
}

export function sidePanel(session: Session, side: SidePanel): unknown {
  const { frame, text } = session;
  const close = (): void => {
    frame.side = undefined;
    frame.focus();
  };
  return html`
    <section class="side ${side}" aria-label=${text[side]}
      @keydown=${(event: KeyboardEvent) => event.key === "Escape" && close()}>
      <div class="side-title">
        <h2>${text[side]}</h2>
        ${iconButton(text.close, X, close)}
      </div>
      ${view(session, side)}
    </section>
  `;
}
