import hljs from "highlight.js/lib/core";
import bash from "highlight.js/lib/languages/bash";
import javascript from "highlight.js/lib/languages/javascript";
import json from "highlight.js/lib/languages/json";
import julia from "highlight.js/lib/languages/julia";
import python from "highlight.js/lib/languages/python";
import r from "highlight.js/lib/languages/r";
import sql from "highlight.js/lib/languages/sql";
import xml from "highlight.js/lib/languages/xml";
import yaml from "highlight.js/lib/languages/yaml";
import { escapeHtml } from "./text.ts";

/** Anything longer is data pasted into a cell, on which the grammars are slow. */
const LONGEST_HIGHLIGHTED = 100_000;

for (const [name, grammar] of Object.entries({ bash, javascript, json, julia, python, r, sql, xml, yaml })) {
  hljs.registerLanguage(name, grammar);
}
hljs.registerAliases(["typescript", "ts"], { languageName: "javascript" });

/** A code block, in colour if the language is a known one. */
export function codeHtml(code: string, language: string): string {
  const isHighlighted = code.length <= LONGEST_HIGHLIGHTED && /^\w+$/.test(language) &&
    hljs.getLanguage(language)?.name;
  const html = isHighlighted ? hljs.highlight(code, { language, ignoreIllegals: true }).value : escapeHtml(code);
  return `<pre><code>${html}</code></pre>`;
}
