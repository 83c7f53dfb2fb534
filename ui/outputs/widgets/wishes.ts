/// <reference lib="dom" />
/** The links that a widget asks the panel to follow, and the files that it asks it to save. */
import { oneLine } from "../../../server/common/outputs/clip.ts";
import type { PanelContext } from "../../kit/context.ts";
import { download } from "../../kit/download.ts";
import { wireLink } from "../links.ts";
import { text } from "../text.ts";
import { widgetText } from "./text.ts";

export interface CheckedWish {
  /** For the button that grants it. */
  readonly label: string;
  grant(): void;
}

/**
 * Whether the browser itself says that the person has just clicked or typed in the frame that sent this. The frame's
 * word counts for nothing, and neither does the panel's own activation, which typing in any cell gives. Only Chromium says.
 */
export function followsGesture(event: MessageEvent): boolean {
  return (event as { userActivation?: { isActive: boolean } }).userActivation?.isActive === true;
}

/** Nothing for what may not be granted. `place` is an element in the notebook at `path`. */
export function checkWish(
  { type, address, name, file }: Record<string, unknown>,
  { context, path, place }: { context: PanelContext; path: string; place: ParentNode },
): CheckedWish | undefined {
  const words = widgetText(context.language);
  if (type === "download" && file instanceof Blob && typeof name === "string") {
    const fileName = name.trim() || "download";
    // Its address will have the panel's origin, so it must not be of a type that a browser shows.
    const inert = file.slice(0, file.size, "application/octet-stream");
    return { label: words.save(oneLine(fileName, 200)), grant: () => download(inert, fileName) };
  }
  if (type !== "link" || typeof address !== "string" || address.startsWith("#")) return;
  const url = URL.parse(address);
  // The panel takes its token from its address, and a proxy may add one to whatever the browser asks of it.
  if (url && [location.origin, context.api.origin].includes(url.origin)) return;
  const link = document.createElement("a");
  link.setAttribute("href", url?.href ?? address);
  wireLink(link, path, text(context.language));
  if (!link.hasAttribute("href")) return;
  return {
    label: words.open(oneLine(url?.href ?? address, 200)),
    grant() {
      place.append(link);
      link.click();
      link.remove();
    },
  };
}
