/** Reading Linux's /proc. */

interface Process {
  readonly pid: number;
  readonly parent: number;
  readonly group: number;
}

function readProc(pid: number, file: string): string {
  try {
    return Deno.readTextFileSync(`/proc/${pid}/${file}`);
  } catch {
    return ""; // It has ended.
  }
}

function livingProcess(pid: number): Process | undefined {
  const [state, parent, group] = readProc(pid, "stat").replace(/^.*\) /s, "").split(" ");
  return state && state !== "Z" ? { pid, parent: Number(parent), group: Number(group) } : undefined;
}

export function isAlive(pid: number): boolean {
  return livingProcess(pid) !== undefined;
}

/** The processes with their descendants, including those that left their parent but not its process group. */
export function family(pids: readonly number[]): number[] {
  const all = [...Deno.readDirSync("/proc")].filter(({ name }) => /^\d+$/.test(name))
    .flatMap(({ name }) => livingProcess(Number(name)) ?? []);
  const members = new Set(pids);
  for (const member of members) {
    for (const { pid, parent, group } of all) if (parent === member || group === member) members.add(pid);
  }
  return [...members];
}

export function pssMebibytes(pids: readonly number[]): number {
  const kibibytes = pids.map((pid) => Number(/^Pss:\s+(\d+)/m.exec(readProc(pid, "smaps_rollup"))?.[1] ?? 0));
  return kibibytes.reduce((sum, size) => sum + size, 0) / 1024;
}
