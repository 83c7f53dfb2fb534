/// <reference lib="dom" />
import { chordOf, isComposing } from "../kit/keys.ts";
import { type CommandName, commands, perform } from "./commands.ts";
import type { Session } from "./session.ts";

const SECOND_KEY_MS = 1_000;

const beginsPair = (chord: string): boolean =>
  Object.values(commands).some(({ keys }) => keys?.some((keys) => keys.startsWith(`${chord} `)));

/** Turns keys into commands. */
export class Keyboard {
  #last?: { chord: string; at: number };
  /** The characters that have come in command mode without a pause. */
  #word = { text: "", at: 0 };

  /** `place` is "elsewhere" in the toolbar, a field or an output, where only saving and finding apply. */
  handle(session: Session, event: KeyboardEvent, place: "command" | "edit" | "elsewhere"): void {
    if (isComposing(event) || event.defaultPrevented) return;
    if (place === "command" && session.typeAhead.take(event)) {
      event.stopPropagation();
      return event.preventDefault();
    }
    const chord = chordOf(event);
    const isSecond = this.#last && !event.repeat && event.timeStamp - this.#last.at < SECOND_KEY_MS;
    const pair = isSecond ? `${this.#last!.chord} ${chord}` : undefined;
    const name = (Object.keys(commands) as CommandName[]).find((name) => {
      const { keys, mode = "command" } = commands[name];
      const applies = place === "elsewhere" ? name === "save" || name === "find" : mode === place || mode === "both";
      return applies && keys?.some((keys) => keys === chord || keys === pair);
    });
    this.#last = name || place !== "command" ? undefined : { chord, at: event.timeStamp };
    this.#followWord(session, event, place === "command", name !== undefined || beginsPair(chord));
    if (!name) return;
    event.preventDefault();
    event.stopPropagation();
    perform(session, name, chord);
  }

  #followWord({ typeAhead }: Session, event: KeyboardEvent, isInCommandMode: boolean, isCommand: boolean): void {
    const { key, ctrlKey, metaKey, altKey, timeStamp: at } = event;
    if (key === "Shift") return;
    // The space bar scrolls.
    const isCharacter = isInCommandMode && /^\S$/u.test(key) && !(ctrlKey || metaKey || altKey);
    const before = at - this.#word.at < SECOND_KEY_MS ? this.#word.text : "";
    this.#word = { text: isCharacter ? before + key : "", at };
    if (!isCharacter || isCommand || !typeAhead.beginWith(this.#word.text)) return;
    this.#word.text = "";
    event.preventDefault();
  }
}
