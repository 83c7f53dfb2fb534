import { attempt } from "../files/lenient.ts";
import type { Effects } from "./effects.ts";
import { BUILTINS, KEYWORDS } from "./library.ts";

/** Beyond this, the guess itself would hold up a reply. */
const MAX_LENGTH = 200_000;
const DATA_LENGTH = 10_000;
const COMMENT_OR_STRING =
  /#.*|([rRbB]?[fFt][rR]?)?(?<!\\)(("""|''')[^]*?(?<!\\)(?:\\\\)*\3|"[^"\\\n]*(?:\\.[^"\\\n]*)*"|'[^'\\\n]*(?:\\.[^'\\\n]*)*')/g;
const OPAQUE =
  /\b(?:exec|eval|globals|locals|vars|get_ipython)\(|import\s*\*|(?:^|=)\s*%(?!%?(?:time|matplotlib|pip))/m;
const NAME = /(?<![.\p{ID_Continue}])[\p{ID_Start}_]\p{ID_Continue}*/gu;
const BINDING_LINE = /\b(?:as|case|class|def|del|for|global|import|type)\b|:=/;
const ASSIGNED = /^(.*[^=!<>]|.*<<|.*>>)=(?!=)/;
const PLAIN_ASSIGNMENT = /^(\w+) *=(?!=)/;
const DEFINITION =
  /^[ \t]*(?:(?:async )?(?:def|class) +([^\s(:]+)|(?:from \S+ )?import (\([^)]*|.*)|([^\s=:.[(][^=:.[(<>!\n]*)(?::[^=\n]*)?=(?!=))/gm;
const HIDDEN_STATE = /rand|seed|sample|shuffle|choice|fit|split|score|make_|nn\./;

/** A huge source with its long strings made short and unique, which has the same effects. */
export function withoutData(source: string): string {
  if (source.length <= MAX_LENGTH) return source;
  const shorten = (text: string, isFormatted?: string, string = ""): string =>
    isFormatted || string.length < DATA_LENGTH ? text : `"${crypto.randomUUID()}"`;
  // A string with millions of escapes overflows the search's stack.
  return attempt(() => source.replace(COMMENT_OR_STRING, shorten)) ?? source;
}

/**
 * Guesses from its words alone the most that code can do. That stands in while the kernel is too busy to parse it, and
 * shows when there is no need to ask.
 */
export function roughEffects(source: string): Effects {
  if (source.length > MAX_LENGTH) return ["anything"];
  const code = source.replace(
    COMMENT_OR_STRING,
    (text, isFormatted) => isFormatted || /^["'].*@/.test(text) ? text : "",
  );
  if (OPAQUE.test(code)) return ["anything"];
  const [reads, binds] = [new Set<string>(), new Set<string>()];
  const replaced = new Set<string>();
  const bindsAll = /import\s*\(/.test(code);
  for (const line of code.split("\n")) {
    const [assignment = "", target] = PLAIN_ASSIGNMENT.exec(line) ?? [];
    const rest = line.slice(assignment.length);
    for (const name of namesIn(rest)) if (!replaced.has(name)) reads.add(name);
    for (const name of namesIn(bindsAll || BINDING_LINE.test(rest) ? rest : ASSIGNED.exec(rest)?.[1] ?? "")) {
      if (!BUILTINS.has(name) || !rest.includes(`${name}(`) || rest.includes(`def ${name}`)) binds.add(name);
    }
    if (target) [replaced, binds].forEach((names) => names.add(target));
  }
  if (reads.size + binds.size === 0) return null;
  const unsure: Effects = ["unsure", [...reads], [...binds]];
  if (!HIDDEN_STATE.test(code)) return unsure;
  const draws = ["random", "numpy", "torch"].map((from): Effects => ["call", ["import", `${from}.rand`], false, []]);
  return ["plain", unsure, ...draws];
}

/** The names that the first source plainly defines, and the second does not. */
export function droppedNames(before: string, after: string): string[] {
  const [had, has] = [definedNames(before), definedNames(after)];
  return [...had].filter((name) => !has.has(name) && !BUILTINS.has(name));
}

function definedNames(source: string): Set<string> {
  const code = source.slice(0, MAX_LENGTH).replace(COMMENT_OR_STRING, "");
  const names = new Set<string>();
  // `matchAll` would copy the expression at every edit, which takes longer than the search.
  for (let match; (match = DEFINITION.exec(code));) {
    for (const name of namesIn(match[1] ?? match[2] ?? match[3])) names.add(name);
  }
  return names;
}

function namesIn(text: string): string[] {
  return (text.match(NAME) ?? []).filter((name) => !KEYWORDS.has(name));
}
