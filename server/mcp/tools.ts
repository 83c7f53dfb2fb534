import type { Tool } from "@modelcontextprotocol/sdk/types";
import * as z from "zod";
import { needsNotebook, takesServer } from "../operations/addressing.ts";
import { RESPONSE_FORMATS, toolOperationsFor } from "../operations/mod.ts";
import { type Operation, reads } from "../operations/operation.ts";
import type { Grant } from "../workspace/grant.ts";

/** Some model providers refuse a whole request over these keywords, and arguments are checked here anyway. */
const DROPPED_KEYWORDS = new Set(["$schema", "additionalProperties", "maximum"]);

function inputSchemaOf(operation: Operation, hasEditor: boolean): Tool["inputSchema"] {
  const plain = JSON.stringify(
    z.toJSONSchema(operation.input),
    (key, value) => DROPPED_KEYWORDS.has(key) ? undefined : value,
  );
  const schema = JSON.parse(plain);
  if (takesServer(operation)) schema.properties.server = { type: "string" };
  if (hasEditor && needsNotebook(operation)) {
    schema.properties.path.description = "Default: the editor's active one";
    schema.required = schema.required.filter((name: string) => name !== "path");
  }
  if (reads(operation)) schema.properties.responseFormat = { type: "string", enum: RESPONSE_FORMATS };
  return schema;
}

export function toolsFor(grant: Grant, hasEditor: boolean): Tool[] {
  return toolOperationsFor(grant).map((operation) => {
    const effect = grant.readOnly ? "read" : operation.effect;
    return {
      name: operation.name,
      description: operation.description,
      inputSchema: inputSchemaOf(operation, hasEditor),
      annotations: { readOnlyHint: effect === "read", destructiveHint: effect === "destroy" },
    };
  });
}
