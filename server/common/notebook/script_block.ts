/** The `# /// script` block of PEP 723, in which a notebook's cell declares what it needs. */
import { Failure } from "../failure.ts";
import { isRecord } from "../is_record.ts";
import type { NotebookContent } from "./format.ts";

/** The expression that the PEP gives, allowing for Windows line ends. */
const BLOCK = /^(# \/\/\/ script\r?\n)((?:#(?: .*)?\r?\n)*)# \/\/\/$/m;

export interface Declared {
  readonly dependencies: readonly string[];
  readonly requiresPython?: string;
  /** The block's `[tool.uv]`. */
  readonly uv: Readonly<Record<string, unknown>>;
}

export function hasBlock({ type, source }: { type: string; source: string }): boolean {
  return type === "code" && source.includes("# /// script") && BLOCK.test(source);
}

const tomlIn = (comments: string): string => comments.replace(/^# ?|\r/gm, "");

/** The TOML of a Python notebook's first block. */
export function blockOf({ language, cells }: NotebookContent): string | undefined {
  const cell = language === "python" ? cells.find(hasBlock) : undefined;
  return cell && tomlIn(BLOCK.exec(cell.source)![2]);
}

function badBlock(reason: string): Failure {
  return new Failure("kernel_unavailable", `Cannot read the notebook's "# /// script" block: ${reason}. Mend it.`, {
    forPerson: {
      en: "The notebook's “# /// script” block cannot be read.",
      zh: "无法读取笔记本中的“# /// script”块。",
      quote: reason,
    },
  });
}

export async function readBlock(toml: string): Promise<Declared> {
  const { parse } = await import("smol-toml");
  let table: Record<string, unknown>;
  try {
    table = parse(toml);
  } catch (error) {
    throw badBlock((error as Error).message.split("\n")[0]);
  }
  const { dependencies = [], "requires-python": requiresPython, tool } = table;
  if (!Array.isArray(dependencies)) throw badBlock("dependencies is not a list");
  // An installer would take anything else for an option or a path.
  const stray = dependencies.find((one) => typeof one !== "string" || !/^[a-z\d][\w.-]*\s*($|[[(<>=!~;@])/i.test(one));
  if (stray !== undefined) throw badBlock(`${JSON.stringify(stray)} does not start with a package's name`);
  if (requiresPython !== undefined && !(typeof requiresPython === "string" && /^\s*[<>=!~]/.test(requiresPython))) {
    throw badBlock('requires-python is not a range such as ">=3.11"');
  }
  return { dependencies, requiresPython, uv: isRecord(tool) && isRecord(tool.uv) ? tool.uv : {} };
}

/** A requirement's package, spelled as PEP 503 compares names. */
export function packageOf(requirement: string): string {
  return /^[\w.-]*/.exec(requirement)![0].replace(/[-_.]+/g, "-").toLowerCase();
}

const listed = (requirements: readonly string[]): string =>
  requirements.map((one) => `#     ${JSON.stringify(one)},\n`).join("");

export function newBlock(requiresPython: string, requirements: readonly string[]): string {
  return `# /// script\n# requires-python = "${requiresPython}"\n# dependencies = [\n${listed(requirements)}# ]\n# ///`;
}

/** Adds to the block in a cell's source. All that is there stays, comments included. */
export function withRequirements(source: string, requirements: readonly string[]): string {
  return source.replace(BLOCK, (_, opening: string, body: string) => {
    const list = /^# *(["']?)dependencies\1 *= *\[ *(\r?\n)?/m;
    const added = list.test(body)
      ? body.replace(
        list,
        (start, _quote, end) => `${start}${end ? "" : "\n"}${listed(requirements)}${end ? "" : "# "}`,
      )
      : `# dependencies = [\n${listed(requirements)}# ]\n${body}`;
    return `${opening}${added}# ///`;
  });
}
