/** What untrusted HTML may keep. Plain data, so that any sanitiser can be set up from it. */

const HTML_TAGS = `a abbr acronym address article aside audio b bdi bdo big blockquote br caption center cite code col
  colgroup data dd del details dfn dir div dl dt em fieldset figcaption figure font footer h1 h2 h3 h4 h5 h6 header
  hgroup hr i img ins kbd label legend li mark menu meter nav nobr ol output p pre progress q rp rt ruby s samp section
  small source span strike strong sub summary sup table tbody td tfoot th thead time tr tt u ul var video wbr`;
const HTML_ATTRIBUTES = `align alt bgcolor border cellpadding cellspacing class clear color colspan controls dir face
  height hidden high hspace id lang loop low max min muted noshade nowrap open reversed rowspan scope size span start
  style title type valign value vspace width`;

/** What MathJax draws with. An `<svg>` in the content itself has become an image before this list applies. */
const DRAWING_TAGS = "svg g path rect line polygon ellipse text";
const DRAWING_ATTRIBUTES = `aria-hidden class cx cy d data-bgcolor data-frame data-labels data-line data-table fill
  font-family font-size font-style font-weight height id points preserveaspectratio rx ry stroke stroke-dasharray
  stroke-linecap stroke-width style transform viewbox width x x1 x2 y y1 y2`;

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
  source: ["src"],
};

/** The attributes allowed on each allowed tag. */
export const ALLOWED_TAGS: Record<string, string[]> = Object.fromEntries([
  ...words(HTML_TAGS).map((tag) => [tag, [...words(HTML_ATTRIBUTES), ...ADDRESS_ATTRIBUTES[tag] ?? []]]),
  ...words(MATHML_TAGS).map((tag) => [tag, words(MATHML_ATTRIBUTES)]),
  ...words(DRAWING_TAGS).map((tag) => [tag, words(DRAWING_ATTRIBUTES)]),
]);

/** Tags that go with their content. Any other tag that is not allowed leaves its content behind. */
export const DROPPED_TAGS: string[] = words("script style title template noscript button select textarea object");

/** Content may not borrow the page's classes, only those that highlighting, maths, diagrams, notes and inks need. */
export const ALLOWED_CLASS =
  /^(?:hljs-[\w-]+|maths(?:-block|-error)?|diagram|own-ink|mjx-d(?:ashed|otted)|alert(?:-\w+)?|footnotes|sr-only|note|task)$/;

/** A web or mail address, a fragment, or a relative path. Browsers skip control characters before a `//host`. */
// deno-lint-ignore no-control-regex
export const ALLOWED_LINK = /^(?:https?:\/\/|mailto:|#|(?![\x00-\x20\s/\\])[^:]*$)/i;

export const ALLOWED_SOURCE = /^data:(?:image|audio|video)\/[\w.+-]+[;,]/i;

/** Nothing that positions an element, so content stays in its own box. */
export const ALLOWED_STYLE = new RegExp(
  `^(?:${
    words(
      `--own color background(?:-color|-image|-size|-repeat|-position)? font(?:-[\\w-]+)? line-height vertical-align white-space
    text-(?:align|decoration|indent|overflow|shadow|transform|wrap) (?:letter|word)-spacing word-(?:break|wrap) direction
    (?:border|padding|margin|outline|overflow|flex|grid|align|justify|place)(?:-[\\w-]+)? (?:max-|min-)?(?:width|height)
    (?:row-|column-)?gap order box-(?:shadow|sizing) display visibility float clear opacity zoom
    list-style(?:-type|-position)? caption-side table-layout empty-cells`,
    ).join("|")
  })$`,
);

/** Keywords, numbers, colours and gradients: no function that could name an address, and no escapes to hide one. */
export function isAllowedStyleValue(value: string): boolean {
  return /^[\w\s#%.,'"!/)-]*$/.test(
    value.replace(/(?<![\w-])(?:rgba?|hsla?|(?:linear|radial)-gradient|repeat|minmax)\(/gi, ""),
  );
}

function words(text: string): string[] {
  return text.split(/\s+/);
}
