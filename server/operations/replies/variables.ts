import { joinLines } from "../../common/outputs/clip.ts";
import { exactName, exactValue } from "../../common/outputs/exact_text.ts";
import { tableAsMarkdown } from "../../common/outputs/table.ts";
import { countOf, formatSize } from "../../common/quantities.ts";
import { maskMembers, maskVariable } from "../../common/secrets/variables.ts";
import type { Variable } from "../../live/variable_types.ts";
import type { TablePage, Unavailable, VariableDetail, VariableList } from "../../live/variables.ts";
import type { Reply } from "./reply.ts";

export interface VariablesReport extends VariableList {
  readonly path: string;
  readonly state: "ready" | Unavailable;
  /** It was read beside a cell that is running. */
  readonly isRunning?: boolean;
  /** The one that was asked for by name. */
  readonly variable?: VariableDetail;
}

const UNAVAILABLE: Record<Unavailable, string> = {
  "no kernel": "No kernel is running, so there are no variables. execute_cells starts one.",
  "busy": "The kernel is busy, and cannot be asked until it is idle. Call wait_for_run or interrupt_kernel first.",
  "not Python": "The kernel's language is not Python, so its variables cannot be listed. Use run_code.",
};
/** As many as a table for a model shows without a gap. */
const SHOWN_COLUMNS = 20;

/** Such as `1000 × 3, 24 KB` or `12 items`. Empty for a value that has no size. */
export function sizeOf({ type, shape, bytes, length }: Variable): string {
  if (length !== undefined) {
    return countOf(length, type === "str" ? "character" : type.startsWith("byte") ? "byte" : "item");
  }
  return [shape?.join(" × "), bytes === undefined ? "" : formatSize(bytes)].filter(Boolean).join(", ");
}

function heading(variable: Variable): string {
  const size = sizeOf(variable);
  return `${variable.name}: ${variable.type}${size && ` (${size})`}`;
}

function line(variable: Variable): string {
  return heading(variable) +
    (variable.value === undefined ? "" : ` = ${joinLines(variable.value, variable.type === "table" ? 600 : 200)}`);
}

/** The first items that fit the room, at what they cost in the reply's format. */
function fitting<Item>(reply: Reply, items: readonly Item[], text: (item: Item) => string, room: number): Item[] {
  return items.filter((item) => (room -= reply.costOf(text(item), item)) >= 0);
}

/** The preview of a container shows its first members too. */
function maskedDetail(variable: VariableDetail, isStrict: boolean): VariableDetail {
  const members = variable.members?.map((one) => maskVariable(one, isStrict));
  let { value } = variable;
  variable.members?.forEach((member, at) => {
    if (members![at] !== member) value = value?.replaceAll(member.value!, () => members![at].value!);
  });
  const table = variable.table && {
    ...variable.table,
    rows: variable.table.rows.map((row) => row.map((cell) => cell && maskMembers(cell, isStrict))),
  };
  return maskVariable({ ...variable, value, members, table }, isStrict);
}

export function presentVariables(reply: Reply, report: VariablesReport, isReadOnly: boolean): void {
  const { path, state, isRunning, variable } = report;
  const isStrict = isRunning === true;
  reply.json = { path, state, isRunning };
  if (state !== "ready") return reply.advise(reply.json.message = UNAVAILABLE[state]);
  if (isRunning) reply.add("A cell is still running. This is read without __repr__, and shows the ends of lists.");
  if (variable) reply.json.variable = presentOne(reply, maskedDetail(variable, isStrict));
  else {
    const variables = report.variables.map((one) => maskVariable(one, isStrict));
    Object.assign(reply.json, presentList(reply, { ...report, variables }));
  }
  if (isReadOnly) reply.add("This connection is read-only, so values are left out.");
}

function presentList(reply: Reply, { variables: all, total, modules }: VariableList): VariableList {
  const imports = `Modules: ${modules.join(", ")}`;
  const variables = fitting(reply, all.toReversed(), line, reply.room - reply.costOf(imports, modules)).reverse();
  reply.add(
    variables.length < total
      ? `The newest ${variables.length} of ${total} variables. A name such as "df*" lists those that match.`
      : `${countOf(total, "variable")}.`,
  );
  for (const variable of variables) reply.add(line(variable));
  if (modules.length > 0) reply.add(imports);
  return { variables, total, modules };
}

function presentOne(reply: Reply, { table, members, ...variable }: VariableDetail): VariableDetail {
  reply.add(heading(variable), variable);
  if (table) return { ...variable, table: presentTable(reply, table) };
  if (variable.value !== undefined) reply.add(variable.value, "");
  if (!members) return variable;
  const shown = fitting(reply, members, line, reply.room);
  const end = shown[0]?.name.startsWith("[-") && variable.type !== "dict" ? "last" : "first";
  const isPart = shown.length < (variable.memberCount ?? variable.length ?? 0);
  if (isPart || variable.memberCount === undefined) reply.add(isPart ? `The ${end} ${shown.length}:` : "Members:");
  for (const member of shown) reply.add(line(member));
  return { ...variable, members: shown };
}

function columnLine({ name, type, nulls }: TablePage["columns"][number]): string {
  // Code needs the exact name, and a header may have stray spaces.
  const label = name.includes("  ") && exactName(name) === name ? JSON.stringify(name) : exactName(name) || "(unnamed)";
  return `  ${label}: ${type}, ${nulls === undefined ? "nulls not counted" : countOf(nulls, "null")}`;
}

function presentTable(reply: Reply, table: TablePage): TablePage {
  const columns = fitting(reply, table.columns, columnLine, reply.room / 2);
  reply.add(
    columns.length < table.columnCount ? `The first ${columns.length} of ${table.columnCount} columns:` : "Columns:",
  );
  for (const column of columns) reply.add(columnLine(column), column);

  const width = Math.min(columns.length, SHOWN_COLUMNS);
  const names = ["", ...columns.slice(0, width).map(({ name }) => exactName(name))];
  const labelled = table.rows.map((row, at) => [table.index[at], ...row.slice(0, width)]);
  const rows = fitting(reply, labelled, (row) => row.join(" | "), reply.room - names.join(" | ").length);
  if (rows.length > 0) {
    const grid = [names, ...rows.map((row) => row.map(exactValue))].map((row, at) => ({
      inHead: at === 0,
      cells: row.map((text, column) => ({ text, isHeading: column === 0, colSpan: 1, rowSpan: 1 })),
    }));
    const ofColumns = width < table.columnCount ? `, in the first ${width} columns` : "";
    reply.add(
      `${rows.length < table.rowCount ? `The first ${rows.length} of ${table.rowCount} rows` : "Rows"}${ofColumns}:`,
    );
    reply.add(tableAsMarkdown(grid, "model"));
  }
  return { ...table, columns, index: table.index.slice(0, rows.length), rows: rows.map((row) => row.slice(1)) };
}
