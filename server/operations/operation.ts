import * as z from "zod";
import type { CallEffect, PlannedWork } from "../common/call_plan.ts";
import type { Grant, ToolSet } from "../clients/grant.ts";
import type { Reply } from "./replies/reply.ts";
import type { Call } from "../clients/call.ts";

/** A capability, defined once for every door. */
export interface Operation<Name extends string = string, Input extends z.ZodObject = z.ZodObject, Data = unknown> {
  readonly name: Name;
  readonly set: ToolSet;
  readonly description: string;
  readonly input: Input;
  /** The most it can do: `write` loses nothing, and `destroy` may. */
  readonly effect: "read" | "write" | "destroy";
  /** A tool that may run code, or reach an address that the caller names. Clients ask the person before such a call. */
  readonly isOpenWorld?: true;
  /** What a call with these arguments does. Without it, any operation but a `read` is taken to run code. */
  effectOf?(input: z.output<Input>): CallEffect;
  /** What a call would run or connect, for a person to approve. It changes nothing, and fails as the call would. */
  plan?(input: z.output<Input>, call: Call): PlannedWork | Promise<PlannedWork>;
  /** It reads unless an argument asks for more, so a read-only client gets it too, and `run` refuses the rest. */
  readonly mostlyReads?: true;
  /** Its `path` may also name a deleted file that is no notebook. */
  readonly takesDeletedFiles?: true;
  /** A tool that is offered even while the rest of its set is not, unless the user has named the sets. */
  readonly isOfferedByDefault?: true;
  run(input: z.output<Input>, call: Call): Promise<Data>;
  /** Words the data for a model. An operation without it is not a tool, and only the JSON API has it. */
  present?(data: Data, reply: Reply, input: z.output<Input>, call: Call): void | Promise<void>;
  /** Hears that the client was sent the data whole, and not just what `present` had room for. */
  delivered?(data: Data, input: z.output<Input>, call: Call): void;
}

export function defineOperation<const Name extends string, Input extends z.ZodObject, Data>(
  operation: Omit<Operation<Name, Input, Data>, "set"> & { readonly set?: ToolSet },
): Operation<Name, Input, Data> {
  return { set: "notebook", ...operation };
}

export function reads({ effect, mostlyReads }: Operation): boolean {
  return effect === "read" || mostlyReads === true;
}

/** MCP's annotations. Each is stated, since a client takes the worst for one that is left out. */
export function hintsOf(
  operation: Operation,
  { readOnly }: Grant,
): { readOnlyHint: boolean; destructiveHint: boolean; openWorldHint: boolean } {
  const effect = readOnly ? "read" : operation.effect;
  return {
    readOnlyHint: effect === "read",
    destructiveHint: effect === "destroy",
    // A read-only client runs no code, but still names a server's address.
    openWorldHint: operation.isOpenWorld === true && (!readOnly || "url" in operation.input.shape),
  };
}

export function effectOf(operation: Operation, input: Record<string, unknown>): CallEffect {
  return operation.effectOf?.(input) ?? (operation.effect === "read" ? "reads" : "runs");
}

export const notebookPath = z.string().describe("An .ipynb file, from the root");
