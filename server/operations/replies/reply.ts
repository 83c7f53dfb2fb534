import type { Card } from "../../common/card.ts";
import { fingerprint } from "../../common/notebook/fingerprint.ts";
import { clipWithNote } from "../../common/outputs/budget.ts";
import type { Chart } from "../../common/outputs/charts/spec.ts";
import type { Figure } from "../../common/outputs/render.ts";
import { countOf } from "../../common/quantities.ts";
import { maskJson, maskSecrets } from "../../common/secrets/mask.ts";
import { withoutAdviceOn } from "./advice.ts";
import type { CardBuilder } from "./card_builder.ts";

/** The characters that the body of a reply may take. With headings and hints it comes to about 20,000. */
export const BUDGET = 18_500;
const HARD_LIMIT = 21_500;
const MAX_IMAGES = 8;
const MAX_FIGURE_FILES = 40;
/** These failures quote the text that an edit has to be made on. */
const QUOTES_SOURCE = /^(?:revision_conflict|no_match|ambiguous_match):/;

interface Line {
  readonly text: string;
  readonly isSource?: boolean;
}

function maskedLines(lines: readonly Line[]): Promise<string[]> {
  return Array.fromAsync(lines, ({ text, isSource }) => isSource ? text : maskSecrets(text));
}

export interface ModelImage {
  readonly mime: string;
  readonly base64: string;
}

/** What a model is sent. */
export interface ModelReply {
  readonly text: string;
  readonly images: readonly ModelImage[];
  readonly isError: boolean;
  /** For the person, and not the model. */
  readonly card?: Card;
}

/** Writes figures to files, and gives their paths. */
export type FigureSaver = (files: { name: string; bytes: Uint8Array }[]) => string[];

/** What is known of the model that a reply is for. */
export interface Reader {
  /** The tools that it may not have. */
  readonly withheld?: ReadonlySet<string>;
  /** The topics on which it has been advised. A reply adds to them. */
  readonly advised?: Set<string>;
  /** The path as its call wrote it. */
  readonly givenPath?: unknown;
}

/** A call that a reply suggests, in the form that the tool takes. */
export function suggestCall(tool: string, args: Record<string, unknown>): string {
  return `${tool} ${JSON.stringify(args)}`;
}

/**
 * Gathers a reply for a model. Presenters keep to the budget as they go; this is where it is finally enforced, and
 * where secrets are masked in all but sources.
 */
export class Reply {
  /** What `responseFormat: "json"` gives, where the operation's own data would be too large. */
  json?: Record<string, unknown>;
  readonly format: "text" | "json";
  isError = false;
  includeImages = true;
  saveFigures?: FigureSaver;
  /** Present if the client asked for a card. Presenters give it the data that they word. */
  card?: CardBuilder;
  readonly #lines: Line[] = [];
  readonly #figures: { figure: Figure | Chart; origin: string; onAttached?: () => void }[] = [];
  readonly #withheld: ReadonlySet<string>;
  readonly #advised: Set<string>;
  readonly #givenPath: unknown;
  #length = 0;

  constructor(format: "text" | "json" = "text", { withheld = new Set(), advised = new Set(), givenPath }: Reader = {}) {
    this.format = format;
    this.#withheld = withheld;
    this.#advised = advised;
    this.#givenPath = givenPath;
  }

  /** Whether the reader wrote just this path, and so need not be told it. */
  wasGiven(path: string): boolean {
    return path === this.#givenPath;
  }

  /** True only the first time that it is asked for this reader and topic. */
  needsAdviceOn(topic: "stale runs" | "folded logs"): boolean {
    const isNew = !this.#advised.has(topic);
    this.#advised.add(topic);
    return isNew;
  }

  /** What an item takes of the budget, in the format that will be sent. */
  costOf(text: string, json?: unknown): number {
    return (this.format === "json" && json !== undefined ? JSON.stringify(json) : text).length + 1;
  }

  /** How much of the budget is left. */
  get room(): number {
    return BUDGET - this.#length;
  }

  add(text: string, json?: unknown): void {
    this.#lines.push({ text });
    this.#length += this.costOf(text, json);
  }

  /**
   * For text with a cell's source or a note's body, which an agent writes back and so must get unmasked. Outputs in it,
   * and in `json`, have to come from `outputTexts`, which masks them.
   */
  addSource(text: string, json?: unknown): void {
    this.#lines.push({ text, isSource: true });
    this.#length += this.costOf(text, json);
  }

  /** For notebench's own words, of which the reader gets only the sentences whose tools it has. */
  advise(text: string): void {
    const kept = withoutAdviceOn(this.#withheld, text);
    if (kept) this.add(kept);
  }

  /** Makes this an error reply that starts with the failure, whose first sentence says what went wrong. */
  fail(failure: string): void {
    const isSource = QUOTES_SOURCE.test(failure);
    const text = isSource
      ? failure
      : failure.replace(/(?<=\.) (.*)/s, (_, advice) => ` ${withoutAdviceOn(this.#withheld, advice)}`.trimEnd());
    this.isError = true;
    this.#lines.unshift({ text, isSource });
    this.#length += text.length + 1;
  }

  /** `origin` is a cell's id, or another word that is fit for a file name. */
  addFigure(figure: Figure | Chart, origin: string, onAttached?: () => void): void {
    this.#figures.push({ figure, origin, onAttached });
  }

  async finish(data: unknown, notices: readonly string[]): Promise<ModelReply> {
    const { images, notes } = this.#figures.length > 0 ? await this.#finishFigures() : { images: [], notes: [] };
    const { isError } = this;
    const card = this.card && await this.card.finish();
    if (this.format === "json" && !isError) {
      const extras = await maskJson([...notices, ...notes]);
      const json = this.json ?? data as object;
      // The round trip leaves plain data, whatever classes it was made of.
      const safe = this.#lines.some(({ isSource }) => isSource)
        ? json
        : await maskJson(JSON.parse(JSON.stringify(json)));
      const text = JSON.stringify({ ...safe, ...extras.length > 0 && { notices: extras } });
      return { text, images, isError, card };
    }
    const news = notices.map((text) => ({ text }));
    const parts = await maskedLines(isError ? [...this.#lines, ...news] : [...news, ...this.#lines]);
    const body = clipWithNote(parts.join("\n"), HARD_LIMIT, () => "ask for less at a time");
    // One client joins the text to what follows an image with nothing between.
    const text = [body, ...notes].join("\n") + (images.length > 0 ? "\n" : "");
    return { text: text.toWellFormed(), images, isError, card };
  }

  async #finishFigures(): Promise<{ images: ModelImage[]; notes: string[] }> {
    const { figureFile, prepareImage } = await import("./images/figure.ts");
    const all = this.#figures;
    const atEnds = (index: number, count: number): boolean => index < count / 2 || index >= all.length - count / 2;
    const images: ModelImage[] = [];
    const listed: { label: string; file?: { name: string; bytes: Uint8Array } }[] = [];
    const attaches = (index: number): boolean => this.includeImages && atEnds(index, MAX_IMAGES);
    // A chart takes too long to draw for a file alone.
    const charts = all.flatMap(({ figure }, index) => "library" in figure && attaches(index) ? figure : []);
    const pictures = charts.length > 0 ? await (await import("./images/charts.ts")).drawForModel(charts) : [];
    for (const [index, { figure: given, origin, onAttached }] of all.entries()) {
      const attach = attaches(index);
      if (!attach && ("library" in given || !(this.saveFigures && atEnds(index, MAX_FIGURE_FILES)))) continue;
      const item: (typeof listed)[number] = { label: `Figure from ${origin}` };
      listed.push(item);
      try {
        const picture = "library" in given ? pictures.shift()! : { figure: given, flaw: undefined };
        if (!picture.figure) throw new Error(picture.failure);
        const { figure, flaw } = picture;
        if (this.saveFigures) {
          const { bytes, extension } = figureFile(figure);
          item.file = { name: `${origin}-${fingerprint(figure.data)}${extension}`, bytes };
        }
        if (!attach) continue;
        item.label += ` (image ${images.push(await prepareImage(figure))}${flaw ? `; ${flaw}` : ""})`;
        onAttached?.();
      } catch (error) {
        item.label += ` (not shown: ${(error as Error).message})`;
      }
    }

    const notes: string[] = [];
    let paths: string[] = [];
    try {
      paths = this.saveFigures?.(listed.flatMap(({ file }) => file ?? [])) ?? [];
    } catch (error) {
      notes.push(`Figures could not be written to files: ${(error as Error).message}`);
    }
    for (const { label, file } of listed) notes.push(file && paths.length > 0 ? `${label}: ${paths.shift()}` : label);
    const unattached = all.length - (this.includeImages ? Math.min(all.length, MAX_IMAGES) : 0);
    if (unattached > 0) {
      notes.push(
        `${countOf(unattached, "figure")} not attached; read_notebook with cellIds and includeImages shows any.`,
      );
    }
    return { images, notes };
  }
}
