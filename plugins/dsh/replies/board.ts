/** Takes a board tool's reply apart for its card. */
import { NOTE_COLORS, type NoteColor } from "../../../server/common/board/choices.ts";
import type { Arguments } from "../harness.ts";

export interface CardNote {
  readonly id: string;
  readonly title: string;
  readonly excerpt?: string;
  readonly color?: NoteColor;
  readonly tags: readonly string[];
}

const QUOTED = String.raw`"(?:[^"\\\n]|\\.)*"`;
/** A note's line, with the facts and the excerpt that a query adds. */
const NOTE = new RegExp(
  String.raw`^(?:Added note )?id=(\S+) version=[\da-f]+ (${QUOTED})(?:\scolor=(\w+) tags=(\[.*\])? ?.*(?:\n  (.*))?)?`,
  "gm",
);
const CANVAS = new RegExp(`canvas (${QUOTED}), canvasVersion=`);
const SKIPPED = /^Skipped index (\d+): /gm;

function parsed(json: string | undefined): unknown {
  try {
    return JSON.parse(json!);
  } catch {
    return undefined;
  }
}

export function canvasOf(reply: string): string | undefined {
  return parsed(CANVAS.exec(reply)?.[1]) as string | undefined;
}

export function skippedIn(reply: string): number[] {
  return [...reply.matchAll(SKIPPED)].map(([, index]) => Number(index));
}

/** A reply to a write has only ids and titles, in the order of the call's notes, which have the rest. */
export function notesOf(reply: string, args: Arguments): CardNote[] {
  const skipped = skippedIn(reply);
  const given: Arguments[] = Array.isArray(args.notes) ? args.notes.filter((_, at) => !skipped.includes(at)) : [args];
  return [...reply.matchAll(NOTE)].map(([, id, quotedTitle, listedColor, listedTags, excerpt], at) => {
    const written = given.find((note) => note?.id === id) ?? given[at] ?? {};
    const tags = parsed(listedTags) ?? written.tags;
    return {
      id,
      title: String(written.title || (parsed(quotedTitle) ?? "")),
      excerpt: excerpt ?? [written.body, written.notebook].find((text) => typeof text === "string"),
      color: NOTE_COLORS.find((color) => color === (listedColor ?? written.color ?? args.color)),
      tags: Array.isArray(tags) ? tags.map(String) : [],
    };
  });
}

/** The conversations or the messages that one of DSH's own two tools gave, each as a name and a text. */
export function rowsOf(reply: string): { name: string; text: string }[] {
  const { sessions = [], messages = [] } = (parsed(reply) ?? {}) as {
    sessions?: { sessionId: string; title: string; createdAt: number }[];
    messages?: { seq: number; role: string; text: string }[];
  };
  return [
    ...sessions.map(({ sessionId, title, createdAt }) => (
      { name: new Date(createdAt).toLocaleDateString(), text: title || sessionId }
    )),
    ...messages.map(({ role, text }) => ({ name: role, text })),
  ];
}
