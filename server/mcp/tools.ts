import type { Tool } from "@modelcontextprotocol/sdk/types";
import * as z from "zod";
import { type Operation, reads, RESPONSE_FORMATS, toolOperationsFor } from "../operations/mod.ts";
import type { Grant } from "../workspace/grant.ts";

/** Some model providers refuse a whole request over these keywords, and arguments are checked here anyway. */
const DROPPED_KEYWORDS = new Set(["$schema", "additionalProperties", "maximum"]);

function inputSchemaOf(operation: Operation): Tool["inputSchema"] {
  const plain = JSON.stringify(
    z.toJSONSchema(operation.input),
    (key, value) => DROPPED_KEYWORDS.has(key) ? undefined : value,
  );
  const schema = JSON.parse(plain);
  if (reads(operation)) schema.properties.responseFormat = { type: "string", enum: RESPONSE_FORMATS };
  return schema;
}

export function toolsFor(grant: Grant): Tool[] {
  return toolOperationsFor(grant).map((operation) => {
    const effect = grant.readOnly ? "read" : operation.effect;
    return {
      name: operation.name,
      description: operation.description,
      inputSchema: inputSchemaOf(operation),
      annotations: { readOnlyHint: effect === "read", destructiveHint: effect === "destroy" },
    };
  });
}
