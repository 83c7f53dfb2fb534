/// <reference lib="dom" />
/**
 * Whether the person lets a notebook's outputs use the network. It is kept in the browser, since a file, or an agent
 * that edits one, must not be able to grant it.
 */
import { Listeners } from "../../server/common/listeners.ts";
import { recall, remember } from "../kit/storage.ts";

/** For a browser that keeps nothing. */
const unstored = new Set<string>();

export const networkListeners: Listeners = new Listeners();

// Another page has changed its mind.
addEventListener("storage", () => networkListeners.tell());

/** `notebook` is its name in the browser's storage. */
export function mayUseNetwork(notebook?: string): boolean {
  return notebook !== undefined && (recall(`network:${notebook}`) === true || unstored.has(notebook));
}

export function allowNetwork(notebook: string, isAllowed: boolean): void {
  const isStored = remember(`network:${notebook}`, isAllowed || undefined);
  if (isAllowed && !isStored) unstored.add(notebook);
  else unstored.delete(notebook);
  networkListeners.tell();
}
