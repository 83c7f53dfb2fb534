/// <reference lib="dom" />
/** Small values kept in the browser. Storage may be forbidden or full, and the panel then merely forgets. */

type Area = "localStorage" | "sessionStorage";

export function recall<T>(key: string, area: Area = "localStorage"): T | undefined {
  try {
    return JSON.parse(globalThis[area].getItem(`notebench:${key}`) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/** Undefined forgets the key. Says whether the browser took it. */
export function remember(key: string, value: unknown, area: Area = "localStorage"): boolean {
  try {
    if (value === undefined) globalThis[area].removeItem(`notebench:${key}`);
    else globalThis[area].setItem(`notebench:${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
