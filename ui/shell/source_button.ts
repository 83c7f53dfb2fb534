/// <reference lib="dom" />
import { html } from "lit";
import { ChevronsUpDown, HardDrive, Server } from "lucide";
import { icon } from "../kit/icon.ts";
import { showError } from "../kit/toast.ts";
import type { Desk } from "./desk.ts";
import { serverOf } from "./paths.ts";
import { fileText } from "./text.ts";

/** Says where the files list looks, and opens the menu of other places. */
export function sourceButton(desk: Desk): unknown {
  const text = fileText(desk.context.language);
  const server = serverOf(desk.folder);
  const choose = ({ currentTarget }: Event): void => {
    const anchor = currentTarget as Element;
    // The press that closes the menu must not open it again.
    if (anchor.ariaExpanded === "true") return;
    import("./sources.ts").then(({ chooseSource }) => chooseSource(desk, anchor))
      .catch((error) => showError(desk, error));
  };
  return html`
    <button class="quiet source" aria-haspopup="menu" @click=${choose}>
      ${icon(server ? Server : HardDrive)}<span class="visually-hidden">${text.source}</span>
      <span class="name">${server ?? text.thisFolder}</span>${icon(ChevronsUpDown, 13)}
    </button>
  `;
}
