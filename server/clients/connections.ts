import type { Client } from "./client.ts";
import type { Source } from "../live/source.ts";

type ByName = Map<string, Source>;

/**
 * The servers that clients have connected. Those who may write share them with their root. A read-only client has its
 * own, since a server holds more than the root, which is all that such a client was let into.
 */
export class Connections {
  readonly #ofRoots = new Map<string, ByName>();
  readonly #ofReaders = new WeakMap<Client, ByName>();

  /** The ones that this client's calls add to and take from. */
  of(client: Client): ByName {
    if (!client.grant.readOnly) return this.#ofRoot(client);
    if (!this.#ofReaders.has(client)) this.#ofReaders.set(client, new Map());
    return this.#ofReaders.get(client)!;
  }

  reachedBy(client: Client): Source[] {
    // An application holds the tokens of both kinds, and uses the read-only one for what merely looks.
    const lent = client.grant.readOnly && client.grant.isEmbedded ? this.#ofRoot(client).values() : [];
    return [...this.of(client).values(), ...lent];
  }

  forget(client: Client): void {
    for (const source of this.#ofReaders.get(client)?.values() ?? []) source.close?.();
    this.#ofReaders.delete(client);
  }

  #ofRoot({ root: { path } }: Client): ByName {
    if (!this.#ofRoots.has(path)) this.#ofRoots.set(path, new Map());
    return this.#ofRoots.get(path)!;
  }
}
