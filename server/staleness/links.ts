import type { Link } from "./report.ts";

/** Which variables share mutable objects. Equal values are not enough for code that changes one of them in place. */
export class Links {
  readonly #partners = new Map<string, Map<string, Link>>();

  get isEmpty(): boolean {
    return this.#partners.size === 0;
  }

  get all(): Link[] {
    return this.around(this.#partners.keys());
  }

  copy(): Links {
    const copy = new Links();
    for (const [name, links] of this.#partners) copy.#partners.set(name, new Map(links));
    return copy;
  }

  add(link: Link): void {
    for (const [name, partner] of [[link[0], link[1]], [link[1], link[0]]]) {
      this.#partners.set(name, (this.#partners.get(name) ?? new Map()).set(partner, link));
    }
  }

  /** Takes away a name's links, or those to the partners that pass a test. */
  drop(name: string, applies: (partner: string) => boolean = () => true): void {
    for (const partner of this.#partners.get(name)?.keys() ?? []) {
      if (!applies(partner)) continue;
      for (const [one, other] of [[name, partner], [partner, name]]) {
        const links = this.#partners.get(one)!;
        links.delete(other);
        if (links.size === 0) this.#partners.delete(one);
      }
    }
  }

  /** The links that lead from these names, step by step, through names that pass a test. */
  around(names: Iterable<string>, counts: (name: string) => boolean = () => true): Link[] {
    const [reached, found] = [new Set(names), new Set<Link>()];
    for (const name of reached) {
      for (const [partner, link] of this.#partners.get(name) ?? []) {
        if (!counts(partner)) continue;
        reached.add(partner);
        found.add(link);
      }
    }
    return [...found];
  }

  /** The links around these names that only one of the two has. */
  difference(other: Links, names: readonly string[], counts: (name: string) => boolean): Link[] {
    const [ours, theirs] = [this, other].map((links) => links.around(names, counts));
    const [ourTexts, theirTexts] = [ours, theirs].map((links) => new Set(links.map(String)));
    return [
      ...ours.filter((one) => !theirTexts.has(String(one))),
      ...theirs.filter((one) => !ourTexts.has(String(one))),
    ];
  }

  static of(links: readonly Link[]): Links {
    const made = new Links();
    for (const link of links) made.add(link);
    return made;
  }
}
