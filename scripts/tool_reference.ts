/** Writes docs/reference/tool_reference.md from the tools' definitions. `--check` only fails if it is out of date. */
import { join } from "node:path";
import { TOOL_SETS, type ToolSet } from "../server/clients/grant.ts";
import { toolsFor } from "../server/doors/mcp/tools.ts";
import { PROJECT } from "./project.ts";

interface Schema {
  readonly type?: string;
  readonly description?: string;
  readonly enum?: readonly string[];
  readonly items?: Schema;
  readonly properties?: Record<string, Schema>;
  readonly required?: readonly string[];
}

const FILE = join(PROJECT, "docs", "reference", "tool_reference.md");
const HEADINGS: Record<ToolSet, string> = { notebook: "Notebooks", board: "The note board" };
const INTRODUCTION = `<!-- deno-fmt-ignore-file -->

# Tool reference

\`deno task docs\` writes this page from the definitions that clients are sent. [Tools](tools.md) and
[the note board](board.md) give the rules behind them. Parameters in bold are required. Tools marked † only read, or do
so by default, and are all that \`--read-only\` leaves.`;

function typeOf({ type, enum: values, items }: Schema): string {
  return values?.map((value) => `\`${value}\``).join(", ") ?? (items ? `list of ${typeOf(items)}s` : type!);
}

function parameterLines({ properties = {}, required = [] }: Schema, indent = ""): string[] {
  return Object.entries(properties).flatMap(([name, schema]) => {
    const shown = required.includes(name) ? `**\`${name}\`**` : `\`${name}\``;
    const line = `${indent}- ${shown} (${typeOf(schema)})${schema.description ? `: ${schema.description}` : ""}`;
    return [line, ...parameterLines(schema.items ?? schema, `${indent}  `)];
  });
}

function section(set: ToolSet): string[] {
  const offered = (readOnly: boolean) => toolsFor({ root: PROJECT, tools: [set], readOnly, env: {} }, false);
  const readers = new Set(offered(true).map(({ name }) => name));
  const tools = offered(false).flatMap(({ name, description, inputSchema }) => [
    `### \`${name}\`${readers.has(name) ? " †" : ""}`,
    description!,
    parameterLines(inputSchema as Schema).join("\n"),
  ]);
  return [`## ${HEADINGS[set]}`, ...tools.filter(Boolean)];
}

const page = `${[INTRODUCTION, ...TOOL_SETS.flatMap(section)].join("\n\n")}\n`;
if (!Deno.args.includes("--check")) await Deno.writeTextFile(FILE, page);
else if (await Deno.readTextFile(FILE) !== page) {
  console.error("docs/reference/tool_reference.md is out of date. Run `deno task docs`.");
  Deno.exit(1);
}
