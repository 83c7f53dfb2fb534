/** The short messages that float over DSH's page. */

export interface Notice {
  readonly words: string;
  readonly isFailure?: boolean;
  /** Choosing one ends the notice. */
  readonly actions?: readonly { readonly label: string; run(): unknown }[];
  /** A place to type in, which takes the focus when it appears. */
  readonly field?: { readonly label: string; onInput(text: string): void };
  /** Without it, the notice stays until it is dismissed. */
  readonly lastsMs?: number;
  /** What dismissing it is called, if that does more. */
  readonly endLabel?: string;
  onEnd?(): void;
}

export interface ShownNotice {
  notice: Notice;
  /** Does nothing once it has ended. */
  replace(notice: Notice): void;
  end(): void;
}

export class Notices {
  readonly shown = new Set<ShownNotice>();
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** Ends those that would end by themselves. */
  sweep(): void {
    for (const { notice, end } of this.shown) if (notice.lastsMs) end();
  }

  show(first: Notice): ShownNotice {
    this.sweep();
    const entry: ShownNotice = {
      notice: first,
      replace: (notice) => {
        if (!this.shown.has(entry)) return;
        entry.notice = notice;
        if (notice.lastsMs) setTimeout(entry.end, notice.lastsMs);
        this.#onChange();
      },
      end: () => {
        if (!this.shown.delete(entry)) return;
        entry.notice.onEnd?.();
        this.#onChange();
      },
    };
    this.shown.add(entry);
    entry.replace(first);
    return entry;
  }
}
