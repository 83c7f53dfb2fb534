/** The plugin's config, and what the settings card lays over it. */
import { homedir } from "node:os";
import { Listeners } from "../../server/common/listeners.ts";
import type { Context } from "./harness.ts";

export type Values = { readonly [Name in "root" | "python" | "binary"]?: unknown };

/** DSH provides this package to its plugins. A name in a variable is left alone by the bundler. */
const SCHEMA_LIBRARY = "@deepseek-ai/schemastery";
const schemas = await import(SCHEMA_LIBRARY).then((module) => module.default, () => undefined);

/** DSH does not start if a config fails its schema, so any value passes here and a bad one is reported when used. */
const anything = () => schemas.any().default("");
/** Later versions let a page change only the fields that are marked so, and do not reload the plugin for them. */
const changeable = () => anything().volatile?.() ?? anything();

export const Config: unknown = schemas?.object({ root: changeable(), python: changeable(), binary: anything() });

export function asPath(value: unknown): string | undefined {
  return String(value ?? "").trim().replace(/^~(?=$|[/\\])/, homedir) || undefined;
}

/** A volatile field comes as a reference to its value. */
function valueOf(field: unknown): unknown {
  const reference = Object(field);
  return (typeof reference.get === "function" ? reference.get() : field) ?? "";
}

export class Settings {
  /** Not on the card, since it would let the page choose a program for DSH to start. */
  readonly binary?: string;
  readonly #config: Values;
  readonly #pythonListeners = new Listeners();
  #card?: { get(): Values };
  #lastPython?: string;

  constructor(config: Values) {
    this.#config = config;
    this.binary = asPath(config.binary);
    this.#lastPython = this.python;
  }

  get root(): string | undefined {
    return asPath(this.#values.root);
  }

  get python(): string | undefined {
    return asPath(this.#values.python);
  }

  get #values(): Values {
    return this.#card?.get() ?? { root: valueOf(this.#config.root), python: valueOf(this.#config.python) };
  }

  onPythonChange(listener: () => void): () => void {
    return this.#pythonListeners.add(listener);
  }

  noteChange(): void {
    if (this.#lastPython !== this.python) this.#pythonListeners.tell();
    this.#lastPython = this.python;
  }

  /** In the versions that keep settings apart from the config. */
  follow(scope: Context): void {
    this.#card = undefined;
    const schema = schemas?.object({ root: anything(), python: anything() });
    const card = this.#card = scope.get("settings")!.register?.("notebench", schema, { base: this.#values });
    this.noteChange();
    if (card) scope.effect(() => card.watch(() => this.noteChange()));
  }
}
