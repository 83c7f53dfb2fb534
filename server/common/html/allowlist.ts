/** What untrusted HTML may keep. Plain data, so that any sanitiser can be set up from it. */

const HTML_TAGS =
  `a abbr audio b bdi bdo big blockquote br caption center cite code col colgroup dd del details dfn div dl
  dt em figcaption figure font h1 h2 h3 h4 h5 h6 hr i img ins kbd li mark ol p pre progress q rp rt ruby s samp section
  small source span strike strong sub summary sup table tbody td tfoot th thead tr tt u ul var video wbr`;
const HTML_ATTRIBUTES =
  `align alt class color colspan controls dir height hidden id lang max open rowspan span start style
  title valign value width`;

const MATHML_TAGS = `math menclose merror mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow ms
  mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover semantics annotation`;
const MATHML_ATTRIBUTES = `accent accentunder columnalign columnlines columnspacing depth display displaystyle encoding
  fence height largeop linebreak linethickness lspace mathbackground mathcolor mathsize mathvariant maxsize minsize
  notation rowlines rowspacing rspace scriptlevel separator stretchy style voffset width`;

const ADDRESS_ATTRIBUTES: Record<string, string[]> = {
  a: ["href", "name"],
  img: ["src"],
  audio: ["src"],
  video: ["src"],
  source: ["src", "type"],
};

/** The attributes allowed on each allowed tag. */
export const ALLOWED_TAGS: Record<string, string[]> = Object.fromEntries([
  ...words(HTML_TAGS).map((tag) => [tag, [...words(HTML_ATTRIBUTES), ...ADDRESS_ATTRIBUTES[tag] ?? []]]),
  ...words(MATHML_TAGS).map((tag) => [tag, words(MATHML_ATTRIBUTES)]),
]);

/** Tags that go with their content. Any other tag that is not allowed leaves its content behind. */
export const DROPPED_TAGS: string[] = words("script style title template noscript button select textarea object");

/** Content may not borrow the page's classes, only those that highlighting, footnotes and tasks need. */
export const ALLOWED_CLASS = /^(?:hljs-[\w-]+|katex-error|footnotes|sr-only|note|task)$/;

/** A web or mail address, a fragment, or a relative path. Browsers skip control characters before a `//host`. */
// deno-lint-ignore no-control-regex
export const ALLOWED_LINK = /^(?:https?:\/\/|mailto:|#|(?![\x00-\x20\s/\\])[^:]*$)/i;

export const ALLOWED_SOURCE = /^data:(?:image|audio|video)\/[\w.+-]+[;,]/i;

/** Nothing that positions an element, so content stays in its own box. */
export const ALLOWED_STYLE =
  /^(?:color|background(?:-color)?|font(?:-\w+)?|text-(?:align|decoration|indent|transform)|vertical-align|white-space|line-height|(?:border|padding|margin)(?:-[\w-]+)?|(?:max-|min-)?(?:width|height)|display|float|clear|opacity|list-style-type)$/;

/** Keywords, numbers, colours and gradients: no function that could name an address, and no escapes to hide one. */
export function isAllowedStyleValue(value: string): boolean {
  return /^[\w\s#%.,'"!/)-]*$/.test(value.replace(/(?<![\w-])(?:rgba?|hsla?|linear-gradient)\(/gi, ""));
}

function words(text: string): string[] {
  return text.split(/\s+/);
}
