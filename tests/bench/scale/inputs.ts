/** What the sweep works on. In each notebook, cell 0 is a trivial one and the last cell is of the heavy kind. */
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import { pngChunk } from "../../support/heavy_image.ts";
import { ordinaryCells, writeNotebook } from "../notebooks.ts";
import { NOTEBOOK } from "../product.ts";

export interface Input {
  /** Its name for `--only`. */
  readonly key: string;
  readonly title: string;
  /** Fills a root, at this share of the full size, and gives the number of cells. Stored outputs are what a run gives. */
  write(root: string, share: number): number;
}

const TRIVIAL_CELL = "edits = 0";

function write(root: string, sources: string[], outputs: object[][] = sources.map(() => [])): number {
  writeNotebook(join(root, NOTEBOOK), [TRIVIAL_CELL, ...sources], [[], ...outputs]);
  return sources.length + 1;
}

function printed(text: string[]): object[] {
  return [{ name: "stdout", output_type: "stream", text }];
}

/** They print, because IPython adds a warning to the thousandth result. */
function writeOrdinary(root: string, count: number): number {
  const sources = ordinaryCells(count - 1).map((source) => source.replace(/sum.*/, "print($&)"));
  return write(root, sources, sources.map((_, n) => printed([`${n * 45}\n`])));
}

/** Noise, which as base64 takes 1 MB. */
function noisePng(): Buffer {
  const side = 500;
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 2, 0, 0, 0]);
  for (const offset of [0, 4]) header.writeUInt32BE(side, offset);
  const rows = Array.from({ length: side }, () => [Buffer.alloc(1), randomBytes(side * 3)]);
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    pngChunk("IHDR", header),
    pngChunk("IDAT", deflateSync(Buffer.concat(rows.flat()), { level: 0 })),
    pngChunk("IEND", Buffer.alloc(0)),
  ]);
}

/** A byte after its end makes each image unlike the others. */
export function writeImages(root: string, megabytes: number): number {
  const png = noisePng();
  Deno.writeFileSync(join(root, "noise.png"), png);
  const numbers = Array.from({ length: megabytes }, (_, n) => n);
  const source = (n: number): string =>
    `from IPython.display import Image\ndisplay(Image(open("noise.png", "rb").read() + bytes([${n}])))`;
  const output = (n: number): object => ({
    data: {
      "image/png": Buffer.concat([png, Buffer.of(n)]).toString("base64"),
      "text/plain": ["<IPython.core.display.Image object>"],
    },
    metadata: {},
    output_type: "display_data",
  });
  return write(root, numbers.map(source), numbers.map((n) => [output(n)]));
}

function writePrinted(root: string, source: string, text: string[]): number {
  return write(root, [source], [printed(text)]);
}

/** A hundred files to a folder, of which ten are notebooks. */
function writeFiles(root: string, count: number): number {
  for (let n = 0; n < count; n++) {
    const folder = join(root, `study${Math.floor(n / 1000)}`, `part${Math.floor(n / 100)}`);
    if (n % 100 === 0) Deno.mkdirSync(folder, { recursive: true });
    if (n % 10 === 0) writeNotebook(join(folder, `${n}.ipynb`), ordinaryCells(10));
    else Deno.writeTextFileSync(join(folder, `${n}.csv`), "a,b\n1,2\n");
  }
  return writeOrdinary(root, 20);
}

export const SMALL: Input = { key: "small", title: "20 cells", write: (root) => writeOrdinary(root, 20) };

export const INPUTS: readonly Input[] = [
  SMALL,
  { key: "cells", title: "5,000 cells", write: (root, share) => writeOrdinary(root, 5_000 * share) },
  { key: "images", title: "200 MB of images", write: (root, share) => writeImages(root, 200 * share) },
  {
    key: "lines",
    title: "A million lines",
    write(root, share) {
      const length = 1_000_000 * share;
      return writePrinted(root, `for i in range(${length}):\n    print(i)`, Array.from({ length }, (_, n) => `${n}\n`));
    },
  },
  {
    key: "line",
    title: "10 MB line, printed",
    write(root, share) {
      const count = 2_000_000 * share;
      return writePrinted(root, `print("12.5," * ${count})`, [`${"12.5,".repeat(count)}\n`]);
    },
  },
  {
    key: "source",
    title: "10 MB line, in a source",
    write: (root, share) => write(root, [`data = "${"12.5,".repeat(2_000_000 * share)}"`]),
  },
  { key: "files", title: "20,000 files", write: (root, share) => writeFiles(root, 20_000 * share) },
];
