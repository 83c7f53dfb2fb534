/** MathJax is large, so it is bundled once, among the panel's files. Exports load it from there at their first formula. */
export const TYPESETTER = {
  source: "server/common/html/typeset.ts",
  file: "typeset.js",
  /** The bundler's flag that leaves it out, and the imports that then remain. */
  external: "--external=*/typeset.ts",
  imports: /import\("[^"]*\/typeset\.ts"\)/g,
};
