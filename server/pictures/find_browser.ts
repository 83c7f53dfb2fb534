import { delimiter, join } from "node:path";
import { exists } from "../files/stat.ts";

const COMMANDS = [
  "google-chrome",
  "google-chrome-stable",
  "chromium",
  "chromium-browser",
  "microsoft-edge",
  "microsoft-edge-stable",
  "brave-browser",
];
const MAC_APPS = ["Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser"];
const WINDOWS_PROGRAMS = [
  "Google/Chrome/Application/chrome.exe",
  "Chromium/Application/chrome.exe",
  "Microsoft/Edge/Application/msedge.exe",
  "BraveSoftware/Brave-Browser/Application/brave.exe",
];

function usualPlaces(): string[] {
  const within = (folders: (string | undefined)[], names: string[]): string[] =>
    names.flatMap((name) => folders.flatMap((folder) => folder ? join(folder, name) : []));
  if (Deno.build.os === "windows") {
    const folders = ["ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"].map((name) => Deno.env.get(name));
    return within(folders, WINDOWS_PROGRAMS);
  }
  const apps = MAC_APPS.map((name) => `Applications/${name}.app/Contents/MacOS/${name}`);
  return [
    ...Deno.build.os === "darwin" ? within(["/", Deno.env.get("HOME")], apps) : [],
    ...within((Deno.env.get("PATH") ?? "").split(delimiter), COMMANDS),
  ];
}

/** The program of an installed Chrome, Chromium, Edge or Brave. NOTEBENCH_BROWSER names one, or is "none". */
export function findBrowser(): string | undefined {
  const chosen = Deno.env.get("NOTEBENCH_BROWSER");
  if (chosen) return chosen === "none" ? undefined : chosen;
  return usualPlaces().find((path) => exists(path));
}
