/** MathJax, with the font and the TeX packages that JupyterLab gives it. It is large, so import it on first use. */
import { MathJaxMhchemFontExtension } from "@mathjax/mathjax-mhchem-font-extension/js/svg.js";
import { MathJaxTexFont } from "@mathjax/mathjax-tex-font/js/svg.js";
import type { LiteElement } from "@mathjax/src/js/adaptors/lite/Element.js";
import { liteAdaptor } from "@mathjax/src/js/adaptors/liteAdaptor.js";
import { STATE } from "@mathjax/src/js/core/MathItem.js";
import { SerializedMmlVisitor } from "@mathjax/src/js/core/MmlTree/SerializedMmlVisitor.js";
import { HTMLDocument } from "@mathjax/src/js/handlers/html/HTMLDocument.js";
import { TeX } from "@mathjax/src/js/input/tex.js";
import { SVG } from "@mathjax/src/js/output/svg.js";
import "@mathjax/src/js/input/tex/action/ActionConfiguration.js";
import "@mathjax/src/js/input/tex/ams/AmsConfiguration.js";
import "@mathjax/src/js/input/tex/amscd/AmsCdConfiguration.js";
import "@mathjax/src/js/input/tex/bbox/BboxConfiguration.js";
import "@mathjax/src/js/input/tex/boldsymbol/BoldsymbolConfiguration.js";
import "@mathjax/src/js/input/tex/braket/BraketConfiguration.js";
import "@mathjax/src/js/input/tex/bussproofs/BussproofsConfiguration.js";
import "@mathjax/src/js/input/tex/cancel/CancelConfiguration.js";
import "@mathjax/src/js/input/tex/cases/CasesConfiguration.js";
import "@mathjax/src/js/input/tex/centernot/CenternotConfiguration.js";
import "@mathjax/src/js/input/tex/color/ColorConfiguration.js";
import "@mathjax/src/js/input/tex/colortbl/ColortblConfiguration.js";
import "@mathjax/src/js/input/tex/configmacros/ConfigMacrosConfiguration.js";
import "@mathjax/src/js/input/tex/empheq/EmpheqConfiguration.js";
import "@mathjax/src/js/input/tex/enclose/EncloseConfiguration.js";
import "@mathjax/src/js/input/tex/extpfeil/ExtpfeilConfiguration.js";
import "@mathjax/src/js/input/tex/colorv2/ColorV2Configuration.js";
import "@mathjax/src/js/input/tex/physics/PhysicsConfiguration.js";
import "@mathjax/src/js/input/tex/gensymb/GensymbConfiguration.js";
import "@mathjax/src/js/input/tex/html/HtmlConfiguration.js";
import "@mathjax/src/js/input/tex/mathtools/MathtoolsConfiguration.js";
import "@mathjax/src/js/input/tex/mhchem/MhchemConfiguration.js";
import "@mathjax/src/js/input/tex/newcommand/NewcommandConfiguration.js";
import "@mathjax/src/js/input/tex/noundefined/NoUndefinedConfiguration.js";
import "@mathjax/src/js/input/tex/textcomp/TextcompConfiguration.js";
import "@mathjax/src/js/input/tex/textmacros/TextMacrosConfiguration.js";
import "@mathjax/src/js/input/tex/unicode/UnicodeConfiguration.js";
import "@mathjax/src/js/input/tex/upgreek/UpgreekConfiguration.js";
import "@mathjax/src/js/input/tex/verb/VerbConfiguration.js";

const PACKAGES = `base action ams amscd bbox boldsymbol braket bussproofs cancel cases centernot color colortbl
  configmacros empheq enclose extpfeil gensymb html mathtools mhchem newcommand noundefined textcomp
  textmacros unicode upgreek verb`.split(/\s+/);
/** These give common commands another meaning, so they wait to be asked for. */
const REQUIRED = /\\require\s*\{(physics|colorv2)\}/g;

export interface Typeset {
  /** Drawn from outlines, so it needs no font. Not yet sanitised: TeX can ask for links and styles. */
  svg: string;
  /** The content of a `<math>`, for screen readers. */
  mathml: string;
  /** An environment such as `equation` is displayed even between single dollars. */
  isBlock: boolean;
}

const adaptor = liteAdaptor();
MathJaxTexFont.addExtension(MathJaxMhchemFontExtension);
// The font's second size falls just short of what `\big` asks for, which would get the third.
for (const delimiter of Object.values(MathJaxTexFont["defaultDelimiters"])) {
  if ("sizes" in delimiter && delimiter.sizes?.[1] === 1.198) delimiter.sizes[1] = 1.2;
}
const output = new SVG({ fontData: MathJaxTexFont, fontCache: "none", linebreaks: { inline: false } });

/** Macros and labels last from one formula to the next. */
export class Typesetter {
  readonly #input = new TeX({
    packages: PACKAGES,
    // A cell that is shown again gives its labels again.
    ignoreDuplicateLabels: true,
    // MathJax's own would fetch the package.
    macros: { require: ["", 1] },
    formatError(_input: unknown, { message }: { message: string }): never {
      throw new Error(message);
    },
  });
  readonly #document = new HTMLDocument(adaptor.parse(""), adaptor, { InputJax: this.#input, OutputJax: output });
  readonly #required = new Set<string>();

  /** Takes in a formula's macros and labels without drawing it. */
  learn(tex: string, display: boolean): void {
    try {
      this.#convert(tex, display, STATE.COMPILED);
    } catch {
      // The fault is shown where the formula is.
    }
  }

  /** Throws if the TeX is malformed. An unknown command is drawn in red, and the rest as usual. */
  typeset(tex: string, display: boolean): Typeset {
    const container = this.#convert(tex, display, STATE.LAST) as LiteElement;
    const mathml = new SerializedMmlVisitor().visitTree(this.#input["mathNode"])
      .replace(/^<math\b[^>]*>|<\/math>$|\n */g, "")
      // Browsers know no labelled row.
      .replace(/(?<=<\/?)mlabeledtr/g, "mtr");
    return { svg: adaptor.innerHTML(container), mathml, isBlock: adaptor.hasAttribute(container, "display") };
  }

  #convert(tex: string, display: boolean, end: number): unknown {
    for (const [, name] of tex.matchAll(REQUIRED)) {
      if (!this.#required.has(name)) this.#input["configuration"].add(name, this.#input);
      this.#required.add(name);
    }
    return this.#document.convert(tex, { display, end });
  }
}
