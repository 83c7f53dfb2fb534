/// <reference lib="dom" />
/** Decides, in a chart's frame, whether the chart can take the dark theme or has to stay on the white it was made for. */

/** Relative luminance. Below this a mark has less than 3:1 against the dark ground. */
const DARKEST = 0.145;
/** Above this it is a pale ground, which the theme's light text may come to stand on. */
const PALEST = 0.6;
/** A whole value, or one that is quoted in an expression or set in a label's markup. */
const COLOUR = /(?<=^|['"]|color: ?)(?:#[\da-f]{3,8}|(?:rgb|hsl)a?\([^()]{0,60}\)|[a-z]{3,20})(?=$|['";])/gi;

const brush = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })!;

/** Nothing for what is not a colour, or is too faint to matter. */
function luminanceOf(colour: string): number | undefined {
  if (!CSS.supports("color", colour)) return undefined;
  brush.clearRect(0, 0, 1, 1);
  brush.fillStyle = "transparent";
  brush.fillStyle = colour;
  brush.fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha] = [...brush.getImageData(0, 0, 1, 1).data].map((level) => level / 255);
  return alpha === 0 ? undefined : 0.2126 * red ** 2.2 + 0.7152 * green ** 2.2 + 0.0722 * blue ** 2.2;
}

function collectColours(value: unknown, found: Set<string>): void {
  if (typeof value === "string" && value.length < 1000) {
    for (const [colour] of value.matchAll(COLOUR)) found.add(colour);
  } else if (typeof value === "object" && value) {
    for (const inner of Object.values(value)) collectColours(inner, found);
  }
}

/**
 * Whether some JSON names a colour, anywhere, that the dark theme would swallow. A category that is called "black"
 * counts too, which costs only a white ground. Colours of the library's `palette` may be pale.
 */
export function needsWhite(spec: unknown, palette: readonly unknown[] = []): boolean {
  const colours = new Set<string>();
  collectColours([spec, palette], colours);
  return [...colours].some((colour) => {
    const luminance = luminanceOf(colour);
    return luminance !== undefined && (luminance < DARKEST || (luminance > PALEST && !palette.includes(colour)));
  });
}

/** Lays a ground under a chart that keeps its own look, since its own may be transparent. */
export function setGround(box: HTMLElement, colour = ""): void {
  Object.assign(box.style, { backgroundColor: colour, borderRadius: "4px" });
}
