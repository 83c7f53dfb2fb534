/// <reference lib="dom" />
/** The panel as one ES module, for another application to mount. See docs/reference/embedding.md. */
import { Api } from "../api/client.ts";
import { App } from "../shell/app.ts";
import { BoardApp } from "../shell/board_app.ts";
import type { Embedding } from "../shell/embedding.ts";
import { languageFor } from "../shell/preferences.ts";
import type { Shell } from "../shell/shell.ts";

export interface MountOptions extends Embedding {
  /** Where notebench, or a proxy to it, answers. It may be relative to the page. */
  readonly baseUrl: string;
  /** Left out where a proxy adds it. */
  readonly token?: string;
  /** Default "light". */
  readonly theme?: "light" | "dark";
  /** A language tag. Any form of "zh" gives Chinese, and all others English. */
  readonly language?: string;
  /** A notebook to open, from the root. */
  readonly path?: string;
  /** "board" shows the board alone. Default "notebooks", the whole panel. */
  readonly view?: "notebooks" | "board";
}

export interface MountedPanel {
  /** Takes any of the options anew. Another `baseUrl`, `token` or `view` starts afresh, with that root's tabs. */
  update(changes: Partial<MountOptions>): void;
  open(path: string, cellId?: string): Promise<void>;
  showBoard(noteId?: string): Promise<void>;
  /** Removes the panel at once, and resolves when typing is saved and its connection closed. Kernels keep running. */
  unmount(): Promise<void>;
}

function start(element: Element | ShadowRoot, { baseUrl, token, view }: MountOptions): Shell {
  const api = new Api({ baseUrl, token });
  return element.appendChild(Object.assign(view === "board" ? new BoardApp() : new App(), { api }));
}

async function stop(app: Shell): Promise<void> {
  const saved = Promise.allSettled([app.flushAll()]);
  app.remove();
  await saved;
  app.api.close();
}

/** The panel fills `element`, which must have a height. Only `open` and `showBoard` take the keyboard from another element. */
export function mount(element: Element | ShadowRoot, options: MountOptions): MountedPanel {
  let app: Shell | undefined = start(element, options);

  function update(changes: Partial<MountOptions>): void {
    if (!app) return;
    const before = options;
    options = { ...before, ...changes };
    if (options.baseUrl !== before.baseUrl || options.token !== before.token || options.view !== before.view) {
      void stop(app);
      app = start(element, options);
    }
    app.theme = options.theme === "dark" ? "dark" : "light";
    app.language = languageFor(options.language);
    app.embedding = options;
    if (changes.path) void app.open(changes.path, { focus: false });
  }

  update(options);
  return {
    update,
    open: async (path, cellId) => await app?.open(path, { cellId }),
    showBoard: async (noteId) => await app?.showBoard(noteId),
    async unmount() {
      const last = app;
      app = undefined;
      if (last) await stop(last);
    },
  };
}

/** Defines `<nb-charts>`, for an application that shows a cell's charts outside the panel. */
export async function defineCharts(): Promise<void> {
  await import("../outputs/charts.ts");
}

/** Defines `<nb-output-area>`, for the card of a tool's call. */
export async function defineOutputs(): Promise<void> {
  await import("../outputs/output_area.ts");
}
