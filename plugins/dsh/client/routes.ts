/// <reference lib="dom" />
/** The routes of the plugin's other half, which runs in DSH's Node. */
import type { BoardSettings } from "../../../server/common/board/types.ts";
import type { Distilled, ModelChoice } from "../../../ui/board/host.ts";
import type { Root } from "../roots.ts";
import type { SettingFaults } from "../settings_faults.ts";

export type { Root };

export interface State {
  readonly roots: readonly Root[];
  readonly defaultKey?: string;
  readonly error?: string;
}

export const baseUrlOf = (rootKey: string): string => `/notebench/w/${encodeURIComponent(rootKey)}/`;

export const fileUrlOf = (rootKey: string, path: string): string =>
  `${baseUrlOf(rootKey)}api/file?${new URLSearchParams({ path })}`;

async function request<Answer>(url: string, init?: RequestInit): Promise<Answer> {
  const response = await fetch(url, { cache: "no-store", ...init });
  if (response.ok) return await response.json();
  const { error } = await response.json().catch(() => ({}));
  throw new Error(error?.message ?? `${url} answered with status ${response.status}.`);
}

export const fetchState = (): Promise<State> => request("/notebench/state");

export const fetchModels = (): Promise<ModelChoice[]> => request("/notebench/models");

function post<Answer>(url: string, input: object, signal?: AbortSignal): Promise<Answer> {
  return request(url, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(input),
    signal,
  });
}

export function callApi<Answer>(rootKey: string, name: string, input: object): Promise<Answer> {
  return post(`${baseUrlOf(rootKey)}api/${name}`, input);
}

export const checkSettings = (values: object): Promise<SettingFaults> => post("/notebench/check_settings", values);

export const markdownOf = (html: string): Promise<string> => post("/notebench/markdown", { html });

export function distil(text: string, settings: BoardSettings, signal?: AbortSignal): Promise<Distilled> {
  return post("/notebench/distil", { text, settings }, signal);
}

let failedImports = 0;

export async function importPanel(): Promise<typeof import("../../../ui/entries/notebench.ts")> {
  // A browser remembers that an address failed, and would not ask for it again.
  const url = `/notebench/assets/notebench.js${failedImports > 0 ? `?attempt=${failedImports}` : ""}`;
  try {
    return await import(url);
  } catch (error) {
    failedImports++;
    throw error;
  }
}
