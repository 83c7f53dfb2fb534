/** The plugin's config, and what the settings card lays over it. */
import { homedir } from "node:os";
import { Listeners } from "../../server/common/listeners.ts";
import type { Context } from "./harness.ts";

export type Values = { readonly [Name in "root" | "python" | "binary"]?: unknown };

/** DSH provides this package to its plugins. A name in a variable is left alone by the bundler. */
const SCHEMA_LIBRARY = "@deepseek-ai/schemastery";
const schemas = await import(SCHEMA_LIBRARY).then((module) => module.default, () => undefined);

/** DSH does not start if a config fails its schema, so any value passes here and a bad one is reported when used. */
function schemaOf(...names: (keyof Values)[]): unknown {
  return schemas?.object(Object.fromEntries(names.map((name) => [name, schemas.any().default("")])));
}

export const Config: unknown = schemaOf("root", "python", "binary");

function asPath(value: unknown): string | undefined {
  return String(value ?? "").trim().replace(/^~(?=$|[/\\])/, homedir) || undefined;
}

export class Settings {
  /** Not on the card, since it would let the page choose a program for DSH to start. */
  readonly binary?: string;
  readonly #config: Values;
  readonly #pythonListeners = new Listeners();
  #card?: { get(): Values };

  constructor(config: Values) {
    this.#config = { root: config.root ?? "", python: config.python ?? "" };
    this.binary = asPath(config.binary);
  }

  get root(): string | undefined {
    return asPath((this.#card?.get() ?? this.#config).root);
  }

  get python(): string | undefined {
    return asPath((this.#card?.get() ?? this.#config).python);
  }

  onPythonChange(listener: () => void): () => void {
    return this.#pythonListeners.add(listener);
  }

  follow(scope: Context): void {
    const card = scope.get("settings")!.register("notebench", schemaOf("root", "python"), { base: this.#config });
    this.#card = card;
    let python = this.python;
    scope.effect(() =>
      card.watch(() => {
        if (python !== this.python) this.#pythonListeners.tell();
        python = this.python;
      })
    );
  }
}
