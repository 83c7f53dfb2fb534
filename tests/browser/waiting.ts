/** A page and the files behind it follow an action in their own time, so an assertion on either is tried until it holds. */
import assert from "node:assert/strict";
import { until } from "../support/product.ts";

/** Fails with what `check` last threw. */
export async function eventually(check: () => unknown): Promise<void> {
  let failure;
  await until(() => Promise.try(check).then(() => true, (error) => void (failure = error))).catch(() => {
    throw failure;
  });
}

/** Waits for a value, or for text that matches a pattern, and shows the difference if it never comes. */
export function becomes(read: () => unknown, expected: unknown): Promise<void> {
  const compare = expected instanceof RegExp ? assert.match : assert.deepEqual;
  return eventually(async () => compare(await read(), expected));
}
