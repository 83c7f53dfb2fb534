/** An output's style sheets would reach the whole page, so what they say of its looks moves into its own elements. */
import { compile, type Options } from "css-select";
import { parse, type Selector } from "css-what";
import { type AnyNode, type Document, type Element, isTag } from "domhandler";
import { DomUtils } from "htmlparser2";
import { tellingSheets } from "./telling_sheets.ts";

/** Not what hides or arranges: a sheet may undo that with a control or a position, which are not kept. */
const LOOKS = /^\s*(?:color|background|font|text|border|padding|margin|vertical|white|line|caption|(?:m..-)?width)\b/i;
/** The steps from element to element that matching may take. Selectors can be written to take for ever. */
const MOST_STEPS = 5_000_000;

interface Match {
  specificity: number;
  declarations: string[];
}

class OutOfSteps extends Error {}

export function inlineOwnSheets(document: Document): void {
  inlineStyleSheets(document, tellingSheets(document));
}

export function inlineStyleSheets(document: Document, sheets: readonly string[]): void {
  const elements = DomUtils.findAll(() => true, document.children);
  const byId = Map.groupBy(elements, ({ attribs }) => attribs.id);
  const matches = new Map<Element, Match[]>();
  let steps = 0;
  const isCountedTag = (node: AnyNode): node is Element => {
    if (++steps > MOST_STEPS) throw new OutOfSteps();
    return isTag(node);
  };
  const options: Options<AnyNode, Element> = { adapter: { ...DomUtils, isTag: isCountedTag }, relativeSelector: false };
  for (const [list, body] of sheets.flatMap(rulesOf)) {
    const declarations = body.split(";").filter((declaration) => LOOKS.test(declaration));
    try {
      const selectors = parse(list).map((tokens) => ({
        // A pandas Styler has a selector for each cell.
        candidates: idOf(tokens.at(-1)) ? byId.get(idOf(tokens.at(-1))!) ?? [] : elements,
        specificity: tokens.reduce((sum, token) => sum + specificityOf(token), 0),
        test: compile([tokens], options),
      }));
      for (const { candidates, specificity, test } of selectors) {
        for (const element of candidates.filter(test)) {
          if (!matches.has(element)) matches.set(element, []);
          matches.get(element)!.push({ specificity, declarations });
        }
      }
    } catch (error) {
      // A browser too passes over a rule with a selector that it does not know.
      if (error instanceof OutOfSteps) break;
    }
  }
  for (const [{ attribs }, found] of matches) {
    const inOrder = found.sort((a, b) => a.specificity - b.specificity).flatMap(({ declarations }) => declarations);
    attribs.style = [...inOrder, attribs.style ?? ""].join(";");
  }
}

/** The rules at the top level, which hold whatever the screen. */
function rulesOf(sheet: string): [selectors: string, body: string][] {
  const text = sheet.replace(/\/\*[^]*?(?:\*\/|$)/g, "");
  const rules: [string, string][] = [];
  let [depth, start, opening] = [0, 0, 0];
  for (const { 0: mark, index } of text.matchAll(/[{};]/g)) {
    if (mark === "{" && depth++ === 0) opening = index;
    if (mark === "}" && depth > 0 && --depth === 0) {
      rules.push([text.slice(start, opening).trim(), text.slice(opening + 1, index)]);
    }
    if (depth === 0) start = index + 1;
  }
  return rules.filter(([selectors, body]) => !selectors.startsWith("@") && !body.includes("{"));
}

function idOf(token?: Selector): string | undefined {
  return token?.type === "attribute" && token.name === "id" && token.action === "equals" ? token.value : undefined;
}

function specificityOf(token: Selector): number {
  if (idOf(token)) return 1_000_000;
  return token.type === "attribute" || token.type === "pseudo" ? 1000 : token.type === "tag" ? 1 : 0;
}
