const INTERVAL_MS = 1_000;

/**
 * Calls back whenever `look` gives something new, or begins or ceases to fail, until the returned function is called.
 * Jupyter has no event for what other programs do to its files.
 */
export function poll(look: () => Promise<unknown>, onChange: () => void): () => void {
  let last: string | undefined;
  let isStopped = false;
  const again = async (): Promise<void> => {
    const now = await look().then((seen) => JSON.stringify([seen]), () => "failed");
    if (isStopped) return;
    if (now !== last) onChange();
    last = now;
    timer = setTimeout(again, INTERVAL_MS);
  };
  let timer = setTimeout(again, INTERVAL_MS);
  return () => {
    isStopped = true;
    clearTimeout(timer);
  };
}
