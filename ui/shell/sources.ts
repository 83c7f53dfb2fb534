/// <reference lib="dom" />
/** Choosing where the files list looks: this folder, or a Jupyter Server. Loaded on first use. */
import { Plug, Server, Unplug } from "lucide";
import type { ApiOutput } from "../api/client.ts";
import { confirm } from "../kit/dialog.ts";
import { type MenuItem, openMenu } from "../kit/menu.ts";
import { recall, remember } from "../kit/storage.ts";
import { showError, toast } from "../kit/toast.ts";
import { askForServer, type Connected } from "./connect_dialog.ts";
import type { Desk } from "./desk.ts";
import { folderOf, NOTEBOOK_ENDING, ROOT, serverOf, topFolder } from "./paths.ts";
import { sourceText } from "./source_text.ts";
import { fileText } from "./text.ts";

type Listed = ApiOutput<"list_servers">;

const addressOf = (url: string): string => url.replace(/^https?:\/\/|\/$/g, "");

const urlKey = (name: string): string => `server-url:${name}`;

async function enter(desk: Desk, connected: Connected | undefined): Promise<void> {
  if (!connected) return;
  const { name, url, path, warnings } = connected;
  remember(urlKey(name), url);
  const isNotebook = NOTEBOOK_ENDING.test(path);
  desk.folder = isNotebook ? folderOf(path) : path;
  desk.refreshFiles();
  for (const detail of warnings) {
    toast(desk, sourceText(desk.context.language).connectedWithWarning, { kind: "warning", detail });
  }
  if (isNotebook) await desk.open(path);
}

/**
 * The host has a discovered server's token. One that wants a password has none, and then the person is asked. So are
 * they if it is not clear that the `awaited` name is this server's.
 */
async function connectDiscovered(desk: Desk, url: string, awaited: string[], onlyNearby: boolean): Promise<void> {
  const own = awaited.find((name) => recall(urlKey(name)) === url);
  const name = own ?? awaited.at(0);
  const isInDoubt = !own && awaited.some((name, index) => index > 0 || recall(urlKey(name)));
  if (isInDoubt) return await enter(desk, await askForServer(desk, { url, name, onlyNearby }));
  const connected = await desk.context.api.call("connect_server", { url, name }).catch((error) => {
    if (error.code === "server_refused") return askForServer(desk, { url, name, onlyNearby, secretIs: "password" });
    return void showError(desk, error);
  });
  await enter(desk, connected);
}

async function disconnect(desk: Desk, server: string): Promise<void> {
  const text = sourceText(desk.context.language);
  const tabs = desk.tabs.all.filter(({ path }) => serverOf(path) === server);
  const question = { title: text.disconnectFrom(server), message: text.disconnectWhy, confirmLabel: text.disconnect };
  if (!await confirm(desk, question)) return;
  for (const { path } of tabs) if (!await desk.close(path)) return;
  desk.folder = ROOT;
  await desk.context.api.call("disconnect_server", { server }).catch((error) => showError(desk, error));
}

export async function chooseSource(desk: Desk, anchor: Element): Promise<void> {
  const { api, language, readOnly } = desk.context;
  const text = sourceText(language);
  // The way back to this folder must not depend on the answer.
  const { servers, onlyNearby } = await api.call("list_servers", {}).catch((error): Listed => {
    showError(desk, error);
    return { servers: [], onlyNearby: false };
  });
  const current = serverOf(desk.folder);
  for (const { name, url } of servers) if (name !== undefined) remember(urlKey(name), url);
  // Tabs that wait for a server, as after a restart of the host, know it by its name.
  const awaited = [...new Set([current, ...desk.tabs.all.map(({ path }) => serverOf(path))])]
    .filter((name) => name !== undefined).filter((name) => !servers.some((server) => server.name === name));
  const connected = servers.flatMap(({ name, url }) =>
    name === undefined ? [] : {
      label: name,
      shortcut: addressOf(url),
      checked: name === current,
      run: () => desk.folder = topFolder(name),
    }
  );
  const discovered = servers.filter(({ name }) => name === undefined).map(({ url, root }) => ({
    label: addressOf(url),
    shortcut: root?.split(/[\\/]/).at(-1),
    icon: Server,
    run: () => connectDiscovered(desk, url, awaited, onlyNearby),
  }));
  const changes: MenuItem[] = [
    "separator",
    ...discovered,
    {
      label: text.connectItem,
      icon: Plug,
      run: async () => enter(desk, await askForServer(desk, { name: awaited[0], onlyNearby })),
    },
    ...connected.filter(({ checked }) => checked).map(({ label }) => (
      { label: text.disconnectFrom(label), icon: Unplug, run: () => disconnect(desk, label) }
    )),
  ];
  const local = { label: fileText(language).thisFolder, checked: current === undefined, run: () => desk.folder = ROOT };
  openMenu(anchor, [local, ...connected, ...readOnly ? [] : changes]);
}
