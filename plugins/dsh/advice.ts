/** Rewords what a reply says where that does not hold in DSH. */

/** In DSH, the plugin gives these flags and the user cannot. */
export function withHarnessAdvice(error: string): string {
  return error.replace("drop --read-only", "change DSH's permission mode")
    .replace("change --root", "ask the user for a conversation in a workspace that holds it");
}

/** A list of variables goes to a read-only server in Workspace Write too. */
export function withWayToValues(reply: string): string {
  return reply.replace(
    /^This connection is read-only, so values are left out\.$/m,
    "Values are left out, since showing one runs code. Pass name to see one, unless the conversation is Read Only.",
  );
}

export function withoutImageNumbers(reply: string): string {
  return reply.replace(/^(Figure from \S+) \(image \d+\)/gm, "$1");
}
