/** Stands references in for images, which a page then fetches as it needs them. */
import { imageMeta } from "image-meta";
import { Failure } from "../../common/failure.ts";
import type { DisplayOutput, Output } from "../../common/notebook/format.ts";
import { isRecord } from "../../common/is_record.ts";
import { bundleOf, chartLibraryOf, type Figure, figureOf, SVG, WIDGET } from "../../common/outputs/mime.ts";
import type { OutputReference } from "./events.ts";

/** How much of one change's images goes whole, which is usually all. Lengths here are in characters of base64. */
const WHOLE_IMAGES = 2_000_000;
/** A smaller image is not worth a request. */
const SMALL_IMAGE = 8_000;
/** A PNG begins with its size, where a JPEG may have a thumbnail and a colour profile first. */
const [PNG_HEADER, OTHER_HEADER] = [200, 200_000];

const references = new WeakMap<Output, OutputReference>();
/** A key never comes to mean another output, and keeps none in memory that no notebook or watch has any more. */
const outputsByKey = new Map<string, WeakRef<Output>>();
const collected = new FinalizationRegistry<string>((key) => outputsByKey.delete(key));

/** Keys cannot be guessed, so whoever has one was allowed to watch its notebook. */
export function referredOutput(key: string): Output {
  const output = outputsByKey.get(key)?.deref();
  if (output) return output;
  throw new Failure("not_found", "The host no longer has that output. Take it from the notebook as it is now.");
}

/** Decides which images of one change to a notebook, such as its opening, go whole. */
export class ImageAllowance {
  #left = WHOLE_IMAGES;

  /** The outputs as they are to be sent, and how much of their length was images. */
  spend(outputs: readonly Output[]): { sent: (Output | OutputReference)[]; imageLength: number } {
    let imageLength = 0;
    const sent = outputs.map((output) => {
      const bundle = bundleOf(output);
      const figure = figureOf(bundle);
      const isOnlyStandIn = WIDGET in bundle || Object.keys(bundle).some(chartLibraryOf);
      if (!figure || figure.data.length < SMALL_IMAGE || isOnlyStandIn) return output;
      const { length } = figure.data;
      const fits = length <= this.#left;
      if (fits) this.#left -= length;
      const reference = fits ? undefined : references.get(output) ?? newReference(output, figure);
      if (fits || reference) imageLength += length;
      return reference ?? output;
    });
    return { sent, imageLength };
  }
}

/** Without its size a page could keep no room for an image, so there is then no reference. */
function newReference(output: Output, figure: Figure): OutputReference | undefined {
  const size = figure.mime === SVG ? undefined : uprightSize(figure);
  if (!size) return undefined;
  const { metadata } = output as DisplayOutput;
  const settings = isRecord(metadata) ? metadata[figure.mime] : undefined;
  const reference = { output_type: "reference", key: crypto.randomUUID(), ...size, settings } as const;
  references.set(output, reference);
  outputsByKey.set(reference.key, new WeakRef(output));
  collected.register(output, reference.key);
  return reference;
}

function uprightSize({ mime, data }: Figure): { width: number; height: number } | undefined {
  try {
    const start = data.slice(0, mime === "image/png" ? PNG_HEADER : OTHER_HEADER);
    const header = Uint8Array.fromBase64(start, { lastChunkHandling: "stop-before-partial" });
    const { width = 0, height = 0, orientation = 1 } = imageMeta(header);
    if (!(width > 0 && height > 0)) return undefined;
    // Exif's orientations from 5 on are quarter turns, which browsers make.
    return orientation >= 5 ? { width: height, height: width } : { width, height };
  } catch {
    return undefined;
  }
}
