import type { Tool } from "@modelcontextprotocol/sdk/types";
import type { Grant } from "../../clients/grant.ts";
import { needsNotebook, takesServer } from "../../operations/addressing.ts";
import { plainSchema } from "../../common/arguments.ts";
import { RESPONSE_FORMATS, toolOperationsFor } from "../../operations/mod.ts";
import { hintsOf, type Operation, reads } from "../../operations/operation.ts";

function inputSchemaOf(operation: Operation, hasEditor: boolean): Tool["inputSchema"] {
  const schema = plainSchema(operation.input);
  if (takesServer(operation)) schema.properties.server = { type: "string" };
  if (hasEditor && needsNotebook(operation)) {
    schema.properties.path.description = "Default: the editor's active one";
    schema.required = schema.required?.filter((name) => name !== "path");
  }
  if (reads(operation)) schema.properties.responseFormat = { type: "string", enum: RESPONSE_FORMATS };
  return schema;
}

export function toolsFor(grant: Grant, hasEditor: boolean): Tool[] {
  return toolOperationsFor(grant).map((operation) => ({
    name: operation.name,
    description: operation.description,
    inputSchema: inputSchemaOf(operation, hasEditor),
    annotations: hintsOf(operation, grant),
  }));
}
