/** Finds Markdown links that lead nowhere, and paths in the docs or the source that name a file which is not there. */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { marked, type Token } from "marked";
import { PROJECT } from "./project.ts";

const SOURCE_FOLDERS = ["server", "ui", "plugins", "kernel", "scripts"];
/** A path from the top of the repository. One with a wildcard or a placeholder does not match. */
const REPOSITORY_PATH = new RegExp(`^(${SOURCE_FOLDERS.join("|")}|tests|docs|examples|\\.github)/[\\w./-]*$`);
const PAGE_IN_SOURCE = /\bdocs\/[\w/]+\.md(#[\w-]+)?/g;
const HAS_SCHEME = /^[a-z][a-z\d+.-]*:/i;

const read = (file: string): string => readFileSync(join(PROJECT, file), "utf8");

function filesIn(folder: string, ending: RegExp): string[] {
  return readdirSync(join(PROJECT, folder), { recursive: true })
    .map((name) => `${folder}/${name}`.replaceAll(sep, "/"))
    .filter((file) => ending.test(file));
}

function tokensOf(page: string): Token[] {
  const tokens: Token[] = [];
  marked.walkTokens(marked.lexer(read(page)), (token) => void tokens.push(token));
  return tokens;
}

/** The anchors that GitHub gives a page's headings. It numbers those that repeat. */
function anchorsOf(page: string): string[] {
  const slugs = tokensOf(page).flatMap((token) => token.type === "heading" ? [token.text as string] : [])
    .map((text) => text.toLowerCase().replace(/\]\(.*?\)|[^\p{L}\p{N}_ -]/gu, "").replaceAll(" ", "-"));
  return slugs.map((slug, index) => {
    const earlier = slugs.slice(0, index).filter((other) => other === slug).length;
    return earlier === 0 ? slug : `${slug}-${earlier}`;
  });
}

function resolves(target: string): boolean {
  const [file, anchor] = decodeURI(target).split("#");
  return existsSync(join(PROJECT, file)) && (!anchor || !file.endsWith(".md") || anchorsOf(file).includes(anchor));
}

/** What a token refers to, as paths from the top of the repository. */
function targetsOf(page: string, token: Token): string[] {
  if (token.type === "codespan") return token.text.split(" ").filter((word: string) => REPOSITORY_PATH.test(word));
  if (token.type !== "link" && token.type !== "image" || HAS_SCHEME.test(token.href)) return [];
  return [token.href.startsWith("#") ? page + token.href : join(dirname(page), token.href).replaceAll(sep, "/")];
}

export function checkDocs(): string[] {
  const faults = (file: string, targets: readonly string[]): string[] =>
    targets.filter((target) => !resolves(target)).map((target) => `${file} refers to ${target}, which does not exist`);
  const pages = [...readdirSync(PROJECT).filter((name) => name.endsWith(".md")), ...filesIn("docs", /\.md$/)];
  const sources = ["main.ts", ...SOURCE_FOLDERS.flatMap((folder) => filesIn(folder, /(?<!_test)\.(ts|py|txt)$/))];
  return [
    ...pages.flatMap((page) => faults(page, tokensOf(page).flatMap((token) => targetsOf(page, token)))),
    ...sources.flatMap((file) => faults(file, read(file).match(PAGE_IN_SOURCE) ?? [])),
  ];
}
