/** Reads the parameters of `notebench run`, in papermill's forms and with its types. */
import { loadLibraries, YAML } from "../../board/libraries.ts";
import { decode } from "../../common/bytes.ts";
import { Numeral, type Value } from "../../common/notebook/parameter_code.ts";
import { usage } from "./options.ts";
import type { RunOptions } from "./run_options.ts";

const CONSTANTS = new Map<string, Value>([["True", true], ["False", false], ["None", null]]);
const DECIMAL = /^(-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?|-?\.\d+)$/;
/** One digit before the point tells 1e-3 from a hash such as 1234e56. */
const SCIENTIFIC = /^-?[1-9](\.\d+)?e[-+]?\d+$/i;

const significantDigits = (text: string): string => text.replace(/e.*|\D/gi, "").replace(/^0+|0+$/g, "");

/** Whether the number still tells what was typed. 007, 1.10 and 0.12345678901234567890 do not. */
function survivesAsNumber(text: string): boolean {
  if (/^(0|-?[1-9]\d*|-?inf|nan)$/.test(text)) return true;
  const isPlain = SCIENTIFIC.test(text) || /^-?(0|[1-9]\d*)?\.(0|\d*[1-9])$/.test(text);
  return isPlain && Number.isFinite(Number(text)) &&
    significantDigits(String(Number(text))) === significantDigits(text);
}

function typed(text: string, isNumber: boolean): Value {
  return isNumber ? new Numeral(text) : CONSTANTS.has(text) ? CONSTANTS.get(text)! : text;
}

/**
 * A scalar without quotes, as PyYAML reads it. The `yaml` library's own YAML 1.1 differs: it takes `y` and `n` for
 * booleans, and rounds integers. Dates stay text, as in papermill, and so do 0123 and 12:30, which would become 83 and 750.
 */
function typedInYaml(text: string): Value {
  if (/^(|~|null|Null|NULL)$/.test(text)) return null;
  if (/^([Yy]es|YES|[Tt]rue|TRUE|[Oo]n|ON)$/.test(text)) return true;
  if (/^([Nn]o|NO|[Ff]alse|FALSE|[Oo]ff|OFF)$/.test(text)) return false;
  const digits = text.replace(/^\+|_/g, "");
  if (/^([-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$/.test(text)) return new Numeral(digits.replace(".", "").toLowerCase());
  if (/^[-+]?(0|[1-9][\d_]*|0x_*[\da-fA-F][\da-fA-F_]*|0b_*[01][01_]*)$/.test(text)) {
    return new Numeral(String(digits.startsWith("-") ? -BigInt(digits.slice(1)) : BigInt(digits)));
  }
  const isFloat = /^([-+]?(0|[1-9][\d_]*)\.[\d_]*|\.\d[\d_]*)([eE][-+]\d+)?$/.test(text) || SCIENTIFIC.test(text);
  return isFloat ? new Numeral(digits.replace(/\.(?!\d)/, ".0")) : text;
}

async function readYaml(origin: string, read: () => string): Promise<Map<string, Value>> {
  await loadLibraries();
  let content: unknown;
  try {
    // YAML counts a lone CR as a line end, and the library does not.
    const document = YAML.parseDocument(read().replace(/\r\n?/g, "\n"), { schema: "failsafe", merge: true });
    if (document.errors.length > 0) throw document.errors[0];
    YAML.visit(document, {
      Scalar(place, node): void {
        const isText = place === "key" || node.type !== "PLAIN" || node.tag?.endsWith(":str");
        if (!isText) node.value = typedInYaml(String(node.value ?? ""));
      },
    });
    content = document.toJS({ mapAsMap: true }) ?? new Map();
  } catch (error) {
    throw usage(`Cannot read the parameters in ${origin}: ${(error as Error).message.split(/:?\n/)[0]}.`);
  }
  if (content instanceof Map) return content;
  throw usage(`The parameters in ${origin} must be a map, such as "price: 6".`);
}

function split(pair: string): [name: string, text: string] {
  const [, name, text] = /^([^=]*)=(.*)$/s.exec(pair) ?? [];
  if (name === undefined) throw usage(`-p takes NAME VALUE or NAME=VALUE, not ${JSON.stringify(pair)} alone.`);
  return [name, text];
}

/** In papermill's order, where a later kind of option overrides an earlier one wherever it stands. */
export async function readParameters(options: RunOptions, input: string, output: string): Promise<Map<string, Value>> {
  const entries: [string, Value][] = [];
  if (options["inject-input-path"] || options["inject-paths"]) entries.push(["PAPERMILL_INPUT_PATH", input]);
  if (options["inject-output-path"] || options["inject-paths"]) entries.push(["PAPERMILL_OUTPUT_PATH", output]);
  for (const text of options.parameters_base64 ?? []) {
    entries.push(...await readYaml("-b", () => decode(Uint8Array.fromBase64(text))));
  }
  for (const file of options.parameters_file ?? []) {
    entries.push(...await readYaml(JSON.stringify(file), () => decode(Deno.readFileSync(file))));
  }
  for (const text of options.parameters_yaml ?? []) entries.push(...await readYaml("-y", () => text));
  for (const [name, text] of options.parameter?.map(split) ?? []) entries.push([name, typed(text, DECIMAL.test(text))]);
  for (const [name, text] of options.parameters?.map(split) ?? []) {
    const isNumber = survivesAsNumber(text);
    if (!isNumber && DECIMAL.test(text)) {
      console.error(
        `${name} is text, since a number would not keep it as typed. For a number, write -p ${name}=VALUE.`,
      );
    }
    entries.push([name, typed(text, isNumber)]);
  }
  entries.push(...options.parameters_raw?.map(split) ?? []);
  for (const [name] of entries) {
    const isName = typeof name === "string" && /^[\p{ID_Start}_][\p{ID_Continue}.]*$/u.test(name);
    if (!isName) throw usage(`A parameter needs a variable's name, not ${JSON.stringify(name)}.`);
  }
  return new Map(entries);
}

/** Fills in `{name}` and `{pm[run_uuid]}`, which papermill does with Python's `format`. */
export function fillPath(path: string, parameters: ReadonlyMap<string, Value>): string {
  const runId = crypto.randomUUID();
  return path.replace(/\{\{|\}\}|\{([^{}]*)\}/g, (found, name?: string) => {
    if (name === undefined) return found[0];
    const value = name === "pm[run_uuid]" ? runId : parameters.get(name);
    if (typeof value === "string") return value;
    const text = value instanceof Numeral ? value.text : [...CONSTANTS].find(([, one]) => one === value)?.[0];
    if (text !== undefined) return text;
    throw usage(`${found} in ${JSON.stringify(path)} is not the name of a parameter with a single value.`);
  });
}
