/// <reference lib="dom" />
/** The frame may neither leave its page, open another nor save a file. It asks the panel to, which may decline. */
import type { Wish } from "../messages.ts";

const isLink = (node: EventTarget): node is Element => node instanceof Element && node.matches("a, area");

export function passOnLinks(tell: (wish: Wish) => void): void {
  function ask(address: string, name = ""): void {
    if (address === "" || address.startsWith("#")) return;
    if (!/^(?:data|blob):/i.test(address)) return tell({ type: "link", address });
    // This has to begin at once, since libraries revoke a blob's address right after their click.
    fetch(address).then((response) => response.blob()).then((file) => tell({ type: "download", name, file }), () => {});
  }

  function follow(event: Event, link: Element): void {
    if (event.defaultPrevented) return;
    event.preventDefault();
    const address = link.getAttribute("href") ?? link.getAttribute("xlink:href") ?? "";
    ask(address.trim(), link.getAttribute("download") ?? "");
  }

  // A widget's own handlers come first, since they may set the address or cancel the click. They may also stop it.
  addEventListener("click", (event) => {
    const path = event.composedPath();
    const link = path.find(isLink);
    if (!link) return;
    const done = new AbortController();
    for (const node of path) {
      node.addEventListener("click", (seen) => {
        if (seen === event && (event.cancelBubble || !event.bubbles || node === path.at(-1))) follow(event, link);
      }, { signal: done.signal });
    }
    setTimeout(() => done.abort());
  }, { capture: true });

  // The usual way to save a file is to click a link that is not in the document, which the window does not hear.
  for (const method of ["click", "dispatchEvent"] as const) {
    const original = HTMLElement.prototype[method];
    Object.assign(HTMLAnchorElement.prototype, {
      [method](this: HTMLAnchorElement, ...args: unknown[]): unknown {
        const listener = (event: Event): void => follow(event, this);
        if (!this.isConnected) this.addEventListener("click", listener);
        const result = Reflect.apply(original, this, args);
        this.removeEventListener("click", listener);
        return result;
      },
    });
  }

  globalThis.open = (address = "") => (ask(String(address)), null);
  // The panel's renderer, in an Output widget, has made this of a link to a file.
  addEventListener("nb-open", (event) => {
    const { path, cellId } = (event as CustomEvent<{ path: string; cellId?: string }>).detail;
    const fragment = cellId ? `#cell-id=${encodeURIComponent(cellId)}` : "";
    ask(path.split("/").map(encodeURIComponent).join("/") + fragment);
  });
}
