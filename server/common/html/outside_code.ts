const CODE_BLOCK = /^[ \t]*(?<fence>`{3,}(?=[^`\n]*$)|~{3,})[^]*?(?:(?<closing>^[ \t]*\k<fence>[`~]*[ \t]*$)|(?![^]))/;
const CODE_SPAN = /(?<!`)(?<ticks>`+)(?!`)[^\n]*?(?<!`)\k<ticks>(?!`)/;

/**
 * A pattern for Markdown that matches code or one of `patterns`, so that what only looks like them inside code is
 * passed over. Code sets the group `ticks` or `fence`, and a fence that is closed also sets `closing`.
 */
export function codeOr(...patterns: RegExp[]): RegExp {
  return new RegExp([CODE_BLOCK, CODE_SPAN, ...patterns].map(({ source }) => source).join("|"), "gim");
}
