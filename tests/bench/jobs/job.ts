/** What a scripted job is, and the agent that does it and counts what that costs. */
import assert from "node:assert/strict";
import { NOTEBOOK, type ToolClient } from "../product.ts";

export interface Job {
  readonly key: string;
  readonly title: string;
  /** Writes what is there before the agent starts. `runNotebook` stores the notebook's outputs, as its author did. */
  prepare(root: string, runNotebook: () => Promise<unknown>): void | Promise<void>;
  /** Asserts that each fact which it goes on from was in a reply, so that saying less cannot win by hiding one. */
  perform(agent: ScriptedAgent): Promise<void>;
}

export interface Exchange {
  readonly name: string;
  readonly args: Record<string, unknown>;
  readonly reply: string;
}

export class ScriptedAgent {
  readonly exchanges: Exchange[] = [];
  readonly #client: Pick<ToolClient, "call">;
  readonly #editParameters: readonly string[];

  /** It uses only what the build's list of tools offers, so that one script serves the released commit too. */
  constructor(client: Pick<ToolClient, "call">, editParameters: readonly string[]) {
    this.#client = client;
    this.#editParameters = editParameters;
  }

  /** Calls a tool on the notebook, and follows a run to its end. Gives all the replies. */
  async call(name: string, args: Record<string, unknown> = {}, expected?: RegExp): Promise<string> {
    let reply = await this.#client.call(name, { path: NOTEBOOK, ...args });
    this.exchanges.push({ name, args, reply });
    if (/^Still running/m.test(reply)) reply += `\n${await this.call("wait_for_run")}`;
    if (expected) assert.match(reply, expected);
    return reply;
  }

  edit(operations: readonly object[], expected?: RegExp): Promise<string> {
    return this.call("edit_notebook", { operations, run: true }, expected);
  }

  /** Appends and runs a cell, and gives its id. */
  async add(source: string, expected?: RegExp): Promise<string> {
    return /id=(\w+)/.exec(await this.edit([{ op: "insert", source }], expected))![1];
  }

  /** Edits cells, and brings the whole notebook up to date. */
  async editAndRunStale(operations: readonly object[], expected?: RegExp): Promise<string> {
    if (this.#editParameters.includes("runStale")) {
      return await this.call("edit_notebook", { operations, runStale: true }, expected);
    }
    await this.call("edit_notebook", { operations });
    return await this.runStale(expected);
  }

  runStale(expected?: RegExp): Promise<string> {
    return this.call("execute_cells", { stale: true }, expected);
  }
}

export function replace(cellId: string, oldText: string, newText: string): object {
  return { op: "replace", cellId, oldText, newText };
}

export function markdown(source: string): object {
  return { op: "insert", type: "markdown", source };
}
