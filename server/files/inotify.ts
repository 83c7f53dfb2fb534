import { ifExists } from "./stat.ts";

let inotifyDescriptor: string | undefined;

/** Whether Linux tells this process of changes to the folder with this inode. Undefined where that cannot be told. */
export function isHeard(inode: number | null): boolean | undefined {
  if (Deno.build.os !== "linux") return undefined;
  const watch = new RegExp(`^inotify wd:\\w+ ino:${inode?.toString(16)} `, "m");
  const lists = (descriptor: string): boolean =>
    watch.test(ifExists(() => Deno.readTextFileSync(`/proc/self/fdinfo/${descriptor}`)) ?? "");
  if (inotifyDescriptor !== undefined && lists(inotifyDescriptor)) return true;
  const found = ifExists(() => Array.from(Deno.readDirSync("/proc/self/fdinfo"), ({ name }) => name))?.find(lists);
  inotifyDescriptor = found ?? inotifyDescriptor;
  // A system that has never listed a watch may not list any.
  return inotifyDescriptor === undefined ? undefined : found !== undefined;
}
