const LONGEST = 400;
/** Comments, tags, figures, links' addresses, fences, rules, and marks of headings and emphasis. */
const MARKUP = /<!--.*?-->|<\/?[a-z][^>]*>|!\[[^\]]*\]\([^)]*\)|\]\([^)]*\)|^```.*|^[#>|: -]+|[*`[|]/gm;

/** The start of a note's body as plain text, for where it is not rendered. */
export function excerptOf(body: string): string {
  return body.slice(0, LONGEST).replace(MARKUP, "");
}
