/** The resident memory of a process in bytes, or undefined if it has gone or the platform does not tell. */
export async function residentMemory(pid: number): Promise<number | undefined> {
  try {
    const kilobytes = Number(await residentKilobytes(pid));
    return kilobytes > 0 ? kilobytes * 1024 : undefined;
  } catch {
    return undefined;
  }
}

async function residentKilobytes(pid: number): Promise<string | number | undefined> {
  switch (Deno.build.os) {
    case "linux":
      return (await Deno.readTextFile(`/proc/${pid}/status`)).match(/^VmRSS:\s*(\d+)/m)?.[1];
    case "windows":
      return ((await import("../system/windows_processes.ts")).workingSetBytes(pid) ?? 0) / 1024;
    default:
      return await outputOf("ps", ["-o", "rss=", "-p", String(pid)]);
  }
}

async function outputOf(program: string, args: string[]): Promise<string> {
  return new TextDecoder().decode((await new Deno.Command(program, { args }).output()).stdout);
}
