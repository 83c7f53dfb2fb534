import type { CardCell } from "../../server/common/card.ts";
import type { PresentCell } from "../../server/common/chat_card.ts";
import { type Choice, mergeTexts } from "../kit/text_merge.ts";
import { plainText, withLineEndsOf } from "../notebook/model/line_ends.ts";

export interface Revision {
  readonly source: string;
  readonly rev: string;
  /** In a draft that was stored: it and the draft's text have masks for their secrets, and must not be saved so. */
  readonly isMasked?: boolean;
}

/** Typing that is not in the notebook. */
export interface Draft {
  readonly cellId: string;
  readonly text: string;
  readonly base: Revision;
  readonly typedAt: number;
}

/** One cell of a card: as the call left it, as it is now, and what the person has typed in it. */
export class LiveCell {
  readonly id: string;
  readonly past: CardCell;
  /** Undefined until the server has answered, and null if the cell is gone. */
  now?: PresentCell | null;
  /** Whether the card shows the cell as it is now, in place of the call's. */
  isLive = false;
  /** The saved text that `text` comes from. */
  base?: Revision;
  /** What the editor holds, with "\n" for line ends. */
  text = "";
  /** A saved text that has other changes in the lines that the person typed. Nothing is saved until they choose. */
  theirs?: Revision;
  /** Its draft is from an earlier showing of the card, perhaps long ago, so it is saved only when the person asks. */
  isRestored = false;
  saveFailure?: unknown;
  runFailure?: unknown;
  outputs?: { readonly rev: string; readonly list: CardCell["outputs"] };
  /** How often another writer's change has come into `text`. */
  outsideChanges = 0;
  /** The mask of each secret that the cell has had. A draft may hold one that has since been removed. */
  readonly #masks = new Map<string, string>();
  #typedAt = 0;
  #restoredAt = 0;

  constructor(id: string, past: CardCell) {
    this.id = id;
    this.past = past;
  }

  get isUnsaved(): boolean {
    return this.base !== undefined && this.text !== plainText(this.base.source);
  }

  get isDueToSave(): boolean {
    return this.isUnsaved && !this.theirs && !this.isRestored && this.now !== null;
  }

  get isCode(): boolean {
    return (this.now?.type ?? this.past.type ?? "code") === "code";
  }

  get isBusy(): boolean {
    return this.now?.state === "running" || this.now?.state === "queued";
  }

  /** What has made the call's view of the cell untrue. */
  get change(): "deleted" | "edited" | "ran" | undefined {
    const { now, past } = this;
    if (!now) return now === null ? "deleted" : undefined;
    if (now.rev !== past.rev) return "edited";
    return past.outputsRev !== undefined && past.outputsRev !== now.outputsRev ? "ran" : undefined;
  }

  /** For the chat to store with its conversation, which may be shared. */
  get draft(): Draft | undefined {
    if (!this.isUnsaved) return undefined;
    const base = this.base!;
    const [text, source] = [this.text, plainText(base.source)].map((text) => this.#masked(text));
    const hasSecret = text !== this.text || source !== plainText(base.source);
    return {
      cellId: this.id,
      text,
      base: hasSecret ? { ...base, source, isMasked: true } : base,
      typedAt: this.#typedAt,
    };
  }

  /** The text as it goes into the notebook. */
  get source(): string {
    return withLineEndsOf(this.base!.source, this.text).toWellFormed();
  }

  type(text: string): void {
    this.text = text;
    this.#typedAt = Date.now();
    this.isRestored = false;
    if (this.theirs) this.#meet(this.theirs);
  }

  take(now: PresentCell | null): void {
    this.now = now;
    if (now?.outputs) this.outputs = { rev: now.outputsRev, list: now.outputs };
    if (now?.source === undefined) return;
    for (const [mask, secret] of Object.entries(now.secrets ?? {})) this.#masks.set(plainText(secret), mask);
    if (this.base?.isMasked) {
      this.base = { ...this.base, source: this.#unmasked(this.base.source) };
      this.text = this.#unmasked(this.text);
    }
    this.#meet({ source: now.source, rev: now.rev });
  }

  choose(choice: Choice): void {
    this.#rebase(this.theirs!, this.#merged(this.theirs!)[choice]);
    this.isRestored = false;
  }

  discard(): void {
    const saved = this.theirs ?? this.base!;
    this.#rebase(saved, plainText(saved.source));
  }

  /** The chat and the browser may each have kept a copy, and the person may have begun to type again. */
  restore({ text, base, typedAt }: Draft): void {
    if (typedAt <= this.#restoredAt) return;
    if (this.isUnsaved && !this.isRestored) {
      const [earlier, theirs] = [plainText(base.source), text].map((text) => this.#unmasked(text));
      this.text = mergeTexts({ base: earlier, mine: this.text, theirs }).both;
    } else this.#rebase(base, text);
    this.#typedAt = this.#restoredAt = typedAt;
    this.isLive = this.isRestored = true;
  }

  /** The longest first, since one secret may hold another. */
  #masked(text: string): string {
    return [...this.#masks].sort(([a], [b]) => b.length - a.length)
      .reduce((text, [secret, mask]) => text.replaceAll(secret, () => mask), text);
  }

  #unmasked(text: string): string {
    return Object.entries(this.now?.secrets ?? {})
      .reduce((text, [mask, secret]) => text.replaceAll(mask, () => plainText(secret)), text);
  }

  #merged(saved: Revision): ReturnType<typeof mergeTexts> {
    return mergeTexts({ base: plainText(this.base!.source), mine: this.text, theirs: plainText(saved.source) });
  }

  #meet(saved: Revision): void {
    if (!this.isUnsaved) return this.#rebase(saved, plainText(saved.source));
    const { overlaps, mine } = this.#merged(saved);
    if (overlaps) this.theirs = saved;
    else this.#rebase(saved, mine);
  }

  #rebase(base: Revision, text: string): void {
    if (text !== this.text) this.outsideChanges++;
    this.base = base;
    this.text = text;
    this.theirs = undefined;
    if (this.isUnsaved) return;
    this.saveFailure = undefined;
    this.isRestored = false;
  }
}
