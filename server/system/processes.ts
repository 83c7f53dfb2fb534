/** Whether this machine has a process with this id, whoever owns it. */
export function isRunning(pid: number): boolean {
  try {
    Deno.kill(pid, 0);
    return true;
  } catch (error) {
    return !(error instanceof Deno.errors.NotFound);
  }
}
