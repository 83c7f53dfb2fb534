import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { PROJECT, PYTHON } from "../../../../tests/support/paths.ts";
import { figureFile, MOST_BYTES, prepareImage } from "./figure.ts";
import type { Figure } from "../../../common/outputs/mime.ts";
import { TINY_PNG } from "../../../common/outputs/test_outputs.ts";

/** An image of seeded noise made by Pillow, stored under a type that may be wrong. */
function noise(format: string, width: number, height: number): Figure {
  const code = `import random, sys; from PIL import Image
Image.frombytes("RGB", (${width}, ${height}), random.Random(1).randbytes(${
    width * height * 3
  })).save(sys.stdout.buffer, "${format}")`;
  return png(execFileSync(PYTHON, ["-c", code], { maxBuffer: 1e8 }));
}

function png(bytes: Uint8Array): Figure {
  return { mime: "image/png", data: bytes.toBase64() };
}

function svg(content: string, size = 'width="100" height="40"'): Figure {
  return { mime: "image/svg+xml", data: `<svg ${size}>${content}</svg>` };
}

const SLOW_SVG = svg(
  '<filter id="f"><feTurbulence baseFrequency="0.1" numOctaves="9"/></filter>' +
    '<rect width="1000" height="1000" filter="url(#f)"/>'.repeat(500),
  'viewBox="0 0 1000 1000"',
);

Deno.test("prepareImage passes an image that fits, with clean base64 and its true type", async () => {
  const stored = { mime: "image/jpeg", data: `${TINY_PNG.slice(0, 40)}\r\n${TINY_PNG.slice(40)}\n` };
  assert.deepEqual(await prepareImage(stored), { mime: "image/png", base64: TINY_PNG, width: 1, height: 1 });
});

for (const format of ["png", "jpeg", "gif", "webp"]) {
  Deno.test(`prepareImage passes a small ${format}, scales a wide one and refuses half of one`, async () => {
    const small = noise(format, 30, 20);
    assert.deepEqual(await prepareImage(small), { mime: `image/${format}`, base64: small.data, width: 30, height: 20 });
    const wide = noise(format, 7840, 40);
    const { width, height } = await prepareImage(wide);
    assert.deepEqual([width, height], [1568, 8]);
    await assert.rejects(prepareImage(png(figureFile(wide).bytes.subarray(0, 5000))), /cut short/);
  });
}

Deno.test("prepareImage brings a heavy image within the byte limit", async () => {
  const { base64, width } = await prepareImage(noise("png", 900, 900));
  assert.ok(Uint8Array.fromBase64(base64).length <= MOST_BYTES);
  assert.ok(width > 400);
});

Deno.test("prepareImage names what is wrong with an image", async () => {
  const claiming = (side: number): Figure => {
    const bytes = Uint8Array.fromBase64(TINY_PNG);
    for (const at of [16, 20]) new DataView(bytes.buffer).setUint32(at, side);
    return png(bytes);
  };
  await assert.rejects(prepareImage({ mime: "image/png", data: "not*base64" }), /base64 is broken/);
  await assert.rejects(prepareImage({ mime: "image/png", data: btoa("hello") }), /not a PNG/);
  await assert.rejects(prepareImage(claiming(0)), /header is damaged/);
  await assert.rejects(prepareImage(claiming(100_000)), /too large \(100000 × 100000 px\)/);
  await assert.rejects(prepareImage(claiming(2000)), /cannot be scaled/);
  await assert.rejects(prepareImage(svg("<g>")), /SVG cannot be drawn/);
});

Deno.test("prepareImage draws the text of an SVG, whatever font it asks for", async () => {
  const blank = await prepareImage(svg(""));
  assert.deepEqual([blank.mime, blank.width, blank.height], ["image/png", 150, 60]);
  for (const family of ["Helvetica", "monospace"]) {
    const lettered = await prepareImage(svg(`<text y="20" font-family="${family}">−α</text>`));
    assert.notEqual(lettered.base64, blank.base64);
  }
});

Deno.test("prepareImage draws a huge SVG within the side limit", async () => {
  const { width, height } = await prepareImage(svg("", 'width="1000000" height="500000"'));
  assert.deepEqual([width, height], [1568, 784]);
});

Deno.test("prepareImage reads no file and fetches nothing that an SVG names", async () => {
  const file = await Deno.makeTempFile({ suffix: ".png" });
  await Deno.writeFile(file, Uint8Array.fromBase64(TINY_PNG));
  let requests = 0;
  await using server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    () => new Response(`${++requests}`),
  );
  const drawing = async (address: string): Promise<string> =>
    (await prepareImage(svg(`<image width="40" height="40" xlink:href="${address}"/>`))).base64;
  try {
    const blank = (await prepareImage(svg(""))).base64;
    assert.notEqual(await drawing(`data:image/png;base64,${TINY_PNG}`), blank);
    assert.equal(await drawing(file), blank);
    assert.equal(await drawing(`http://127.0.0.1:${server.addr.port}/a.png`), blank);
    assert.equal(requests, 0);
  } finally {
    await Deno.remove(file);
  }
});

Deno.test("prepareImage gives up on an SVG that takes too long, and draws the next", async () => {
  await assert.rejects(prepareImage(SLOW_SVG, 0.5), /more than 0.5 s/);
  assert.equal((await prepareImage(svg(""))).width, 150);
});

Deno.test("prepareImage leaves no thread drawing after it has given up", () => {
  const program = `import { prepareImage } from "${import.meta.resolve("./figure.ts")}";
    await prepareImage(${JSON.stringify(SLOW_SVG)}, 0.5).catch((error) => console.log(error.message));`;
  // The process cannot end by itself while a thread is busy.
  const printed = execFileSync(Deno.execPath(), ["eval", program], { cwd: PROJECT, timeout: 30_000 });
  assert.match(printed.toString(), /more than 0.5 s/);
});

Deno.test("figureFile gives the original bytes, and an extension by content", () => {
  assert.deepEqual(figureFile({ mime: "image/gif", data: TINY_PNG }), {
    bytes: Uint8Array.fromBase64(TINY_PNG),
    extension: ".png",
  });
  assert.deepEqual(figureFile(svg("é")), { bytes: new TextEncoder().encode(svg("é").data), extension: ".svg" });
});
