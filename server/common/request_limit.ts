/** The most bytes that one request may have, at any door. */
export const REQUEST_LIMIT = 64_000_000;
