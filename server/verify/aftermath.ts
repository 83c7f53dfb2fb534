/** Decides which cells can still be run once one has failed. */
import type { parser as Parser } from "@lezer/python";
import { EVERYTHING, isDefinition, OUTSIDE, type Statement, statementsOf } from "./statements.ts";

/** A module's functions that draw on or set its own state. Others leave the module as it was. */
const STATEFUL = /rand|seed|config|filter|register|\.(?:set|use|rc)/i;
const ONLY_SHOWS = /^(?:print|display|len|type|help|repr|str|int|float|sum|min|max|sorted|list)$/;
/** IPython's names for earlier results. */
const RESULTS = ["_", "__", "___", "Out"];

/** Follows a Python notebook's cells in order, and holds what the code that did not run would have changed. */
export class Aftermath {
  readonly #parser: typeof Parser;
  readonly #modules = new Set<string>();
  /** The statements behind functions, classes, their instances and aliases. To use the name is to use what they do. */
  readonly #definitions = new Map<string, Statement>();
  /** Names whose values are not what the later cells were written for. */
  readonly #spoiled = new Set<string>();

  static async load(): Promise<Aftermath> {
    return new Aftermath((await import("@lezer/python")).parser);
  }

  private constructor(parser: typeof Parser) {
    this.#parser = parser;
  }

  ran(source: string): void {
    for (const statement of statementsOf(source, this.#parser)) this.#complete(statement);
  }

  /** The statements that end above `line` did run. */
  failed(source: string, line = 0): void {
    for (const statement of statementsOf(source, this.#parser)) {
      if (statement.lastLine < line) this.#complete(statement);
      else this.#spoil(statement);
    }
    for (const name of RESULTS) this.#spoiled.add(name);
  }

  /** Says why a cell must not run, and then takes it as left out. Otherwise `ran` or `failed` has to follow. */
  holdBack(source: string): string | undefined {
    const statements = statementsOf(source, this.#parser);
    const bound = new Set<string>();
    for (const statement of statements) {
      const reached = this.#reachedBy(statement);
      const reads = reached.flatMap(({ reads }) => [...reads]).filter((name) => !bound.has(name));
      const name = [EVERYTHING, ...reads].find((name) => this.#spoiled.has(name));
      // A failure may have been the check that was to keep such a cell from running.
      const mayDoHarm = !isDefinition(statement) && reached.some(({ changes }) => changes.has(OUTSIDE));
      if (name !== undefined || mayDoHarm || reads.includes(EVERYTHING)) {
        for (const left of statements) this.#spoil(left);
        if (name === undefined && mayDoHarm) {
          return "it may write outside the kernel, which is not done after a failure";
        }
        return `it may depend on a cell that failed${/^[^<]/.test(name ?? "") ? `, through ${name}` : ""}`;
      }
      for (const name of statement.binds) bound.add(name);
    }
  }

  #complete(statement: Statement): void {
    for (const name of statement.binds) this.#spoiled.delete(name);
    this.#learn(statement);
  }

  #learn(statement: Statement): void {
    const { kind, binds, calls } = statement;
    const actsLater = isDefinition(statement) || kind === "alias" ||
      calls.some(({ callee }) => this.#definitions.get(callee)?.kind === "class");
    for (const name of binds) {
      if (kind === "import") this.#modules.add(name);
      else this.#modules.delete(name);
      if (actsLater) this.#definitions.set(name, statement);
      else this.#definitions.delete(name);
    }
  }

  #spoil(statement: Statement): void {
    // To import a module again changes nothing.
    const binds = [...statement.binds].filter((name) =>
      statement.kind !== "import" || !this.#modules.has(name) || this.#spoiled.has(name)
    );
    const acting = isDefinition(statement) ? [] : this.#reachedBy(statement);
    const changed = new Set(
      acting.flatMap((one) => one === statement || isDefinition(one) ? this.#changedBy(one) : []),
    );
    for (const name of changed) {
      const definition = this.#definitions.get(name);
      if (definition?.kind === "alias") definition.reads.forEach((other) => changed.add(other));
    }
    for (const name of [...binds, ...changed]) this.#spoiled.add(name);
    this.#learn(statement);
  }

  #changedBy({ changes, calls }: Statement): string[] {
    const inCalls = calls.flatMap(({ root, callee, arguments: given, isStatement }) => {
      const isMethod = root !== undefined && root !== callee;
      const changesRoot = isMethod && (!this.#modules.has(root) || STATEFUL.test(callee));
      const changesArguments = this.#definitions.has(callee) || (isStatement && !ONLY_SHOWS.test(callee));
      return [...changesRoot ? [root] : [], ...changesArguments ? given.filter((one) => !this.#modules.has(one)) : []];
    });
    return [...changes, ...inCalls];
  }

  /** The statement, and the definitions that it may come to use. */
  #reachedBy(statement: Statement): Statement[] {
    const reached = new Set([statement]);
    for (const { reads } of reached) {
      for (const name of reads) if (this.#definitions.has(name)) reached.add(this.#definitions.get(name)!);
    }
    return [...reached];
  }
}
