/** Words the values that code was working with when it failed. */
import { joinLines } from "../../common/outputs/clip.ts";
import { maskSecrets } from "../../common/secrets/mask.ts";
import type { FailedFrame, Variable } from "../../live/variable_types.ts";

const VALUE_LENGTH = 100;

async function describe({ name, type, shape, length, value = "" }: Variable): Promise<string> {
  // A secret is masked before it is cut, which might hide what it is.
  const text = joinLines(await maskSecrets(value), VALUE_LENGTH);
  const size = shape ? ` (${type} ${shape.join(" × ")})` : length && text.includes("…") ? ` (length ${length})` : "";
  return `  ${name}${size} = ${text}`;
}

/** `where` names the cell, for a reply in which several have failed. */
export async function describeFailedFrame(
  { function: name, variables, total }: FailedFrame,
  where?: string,
): Promise<string> {
  const more = total > variables.length ? [`  and ${total - variables.length} more`] : [];
  return [
    `Values${name ? ` in ${name}()` : ""}${where ? `, of ${where}` : ""}:`,
    ...await Array.fromAsync(variables, describe),
    ...more,
  ].join("\n");
}
