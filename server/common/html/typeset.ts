import katex from "katex";

const DEFINITION = /\\(?:re)?newcommand\*?(?=\s*\{?\s*(\\[a-zA-Z]+))/g;
const STYLED_TEXT = /(<m(?:i|n|text)) mathvariant="([\w-]+)">([A-Za-z\d]+)</g;

/** Where each style's capital A, and its zero if it has digits, lie among Unicode's mathematical letters. */
const ALPHABETS: Record<string, { letters: number; digits?: number; elsewhere?: string }> = {
  "bold": { letters: 0x1d400, digits: 0x1d7ce },
  "bold-italic": { letters: 0x1d468, digits: 0x1d7ce },
  "script": { letters: 0x1d49c, elsewhere: "ℬℰℱℋℐℒℳℛℯℊℴ" },
  "fraktur": { letters: 0x1d504, elsewhere: "ℭℌℑℜℨ" },
  "double-struck": { letters: 0x1d538, digits: 0x1d7d8, elsewhere: "ℂℍℕℙℚℝℤ" },
  "sans-serif": { letters: 0x1d5a0, digits: 0x1d7e2 },
  "monospace": { letters: 0x1d670, digits: 0x1d7f6 },
};

/** TeX as MathML, or nothing if KaTeX cannot read it. Definitions are added to `macros`. */
export function typeset(tex: string, displayMode: boolean, macros: Record<string, string>): string | undefined {
  const supported = tex
    .replace(/\\begin\{eqnarray\*?\}/g, "\\begin{darray}{rcl}")
    .replace(/\\end\{eqnarray\*?\}/g, "\\end{darray}")
    // KaTeX refuses to define a name twice, which MathJax allows and a cell that is shown again does.
    .replace(DEFINITION, (_command: string, name: string) => {
      macros[name] ??= "";
      return "\\renewcommand";
    });
  try {
    const options = { output: "mathml", displayMode, strict: false, macros, globalGroup: true } as const;
    return withStyledLetters(katex.renderToString(supported, options));
  } catch {
    return undefined;
  }
}

/** Chromium ignores `mathvariant`, and would show the set of reals as a plain R. */
function withStyledLetters(mathml: string): string {
  return mathml.replace(STYLED_TEXT, (match: string, tag: string, style: string, text: string) => {
    if (!Object.hasOwn(ALPHABETS, style)) return match;
    const { letters, digits, elsewhere = "" } = ALPHABETS[style];
    const styled = [...text].map((character) => {
      if (/\d/.test(character)) return digits ? String.fromCodePoint(digits + Number(character)) : character;
      const place = parseInt(character, 36) - 10 + (/[a-z]/.test(character) ? 26 : 0);
      return [...elsewhere].find((letter) => letter.normalize("NFKC") === character) ??
        String.fromCodePoint(letters + place);
    });
    return `${tag}>${styled.join("")}<`;
  });
}
