/// <reference lib="dom" />
/** The panel as a full page. */
import { Api } from "../api/client.ts";
import { type Link, readLink, showPath, TokenStore } from "../shell/access.ts";
import { App } from "../shell/app.ts";
import { BOARD, titleOf } from "../shell/paths.ts";
import { Preferences } from "../shell/preferences.ts";
import type { SignIn } from "../shell/sign_in.ts";
import { shellText } from "../shell/text.ts";

const baseUrl = new URL(".", location.href).href;
const tokens = new TokenStore(baseUrl);
const preferences = new Preferences(dress);
let screen: App | SignIn | undefined;

function dress(): void {
  const { theme, language } = preferences;
  document.documentElement.lang = language;
  document.documentElement.style.colorScheme = theme;
  if (!screen) return;
  screen.setAttribute("theme", theme);
  screen.language = language;
}

function show(element: App | SignIn): void {
  screen = element;
  dress();
  document.body.replaceChildren(element);
}

async function askForLink(wasRefused: boolean): Promise<void> {
  const { SignIn } = await import("../shell/sign_in.ts");
  const form = Object.assign(new SignIn(), { wasRefused });
  form.addEventListener("nb-sign-in", (event) => {
    const pasted = (event as CustomEvent<string>).detail;
    const link = /^https?:\/\//.test(pasted) && URL.canParse(pasted) ? readLink(new URL(pasted)) : { token: pasted };
    void enter({ ...link, path: link.path ?? readLink(location).path });
  });
  show(form);
}

async function enter({ token: given, code, path, cell }: Link): Promise<void> {
  showPath(path);
  // A code that is spent does no harm in a browser that has been here before.
  const token = given ?? (code && await Api.login(baseUrl, code).catch(() => undefined)) ?? tokens.token;
  if (!token || !/^[\x20-\x7e]+$/.test(token)) return askForLink(Boolean(token ?? code));
  tokens.offered(token);
  const api = new Api({ baseUrl, token });
  api.onConnection(() => {
    if (api.connection === "online") tokens.accepted(token);
    if (api.connection !== "unauthorized") return;
    tokens.refused(token);
    // Once notebooks have been shown they stay, under a banner, since they may hold typing.
    if (api.hello) return;
    api.close();
    void askForLink(true);
  });
  const app = Object.assign(new App(), { api, settingsMenu: () => preferences.menu() });
  app.addEventListener("nb-active", (event) => {
    const { path } = (event as CustomEvent<{ path?: string }>).detail;
    showPath(path);
    const title = path === BOARD ? shellText(app.language).board : path && titleOf(path);
    document.title = title ? `${title} · notebench` : "notebench";
  });
  show(app);
  if (path) await app.open(path, { cellId: cell });
}

// A link that differs from the address only in its fragment does not load the page again.
addEventListener("hashchange", () => {
  if (Object.values(readLink(new URL(location.hash, baseUrl))).some(Boolean)) location.reload();
});

// With nothing focused, a key does not pass through the panel.
addEventListener("keydown", (event) => screen instanceof App && screen.handlePaletteKey(event));

await enter(readLink(location));
