/** Without a time, lets whatever else is waiting have a turn. */
export function delay(milliseconds = 0): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** What the promise gives, or undefined once the time is up. The work behind it goes on. */
export function within<T>(milliseconds: number, promise: Promise<T>): Promise<T | undefined> {
  const late = Promise.withResolvers<undefined>();
  const timer = setTimeout(() => late.resolve(undefined), milliseconds);
  return Promise.race([promise, late.promise]).finally(() => clearTimeout(timer));
}
