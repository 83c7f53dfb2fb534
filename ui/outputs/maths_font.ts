/// <reference lib="dom" />
/** MathML stretches brackets and enlarges sums only with a font made for it, and many systems have none. */
import font from "@fontsource/stix-two-math/files/stix-two-math-latin-400-normal.woff2" with { type: "bytes" };

// A shadow root cannot declare a font, so it goes to the document under a name that is ours alone.
document.fonts.add(new FontFace("notebench maths", font as Uint8Array<ArrayBuffer>));
