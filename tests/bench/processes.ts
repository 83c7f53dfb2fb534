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

/** From the state on, since the name before it may hold spaces. */
function statFields(pid: number): string[] {
  return readProc(pid, "stat").replace(/^.*\) /s, "").split(" ");
}

function livingProcess(pid: number): Process | undefined {
  const [state, parent, group] = statFields(pid);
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

/** The most that a process has had resident. */
export function peakMebibytes(pid: number): number {
  return Number(/^VmHWM:\s+(\d+)/m.exec(readProc(pid, "status"))?.[1] ?? 0) / 1024;
}

const MS_PER_TICK = 10;

/** Processor time of the living threads of these processes. */
export function cpuMilliseconds(pids: readonly number[]): number {
  const threadsOf = (pid: number): Deno.DirEntry[] => isAlive(pid) ? [...Deno.readDirSync(`/proc/${pid}/task`)] : [];
  const files = pids.flatMap((pid) => threadsOf(pid).map(({ name }) => readProc(pid, `task/${name}/schedstat`)));
  return files.reduce((sum, file) => sum + Number(file.split(" ")[0]), 0) / 1e6;
}

/** Processor time of the programs that this process has run to their end. */
export function childrenCpuMilliseconds(): number {
  const [user, system] = statFields(Deno.pid).slice(13, 15).map(Number);
  return (user + system) * MS_PER_TICK;
}
