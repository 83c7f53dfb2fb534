import assert from "node:assert/strict";
import { encodeFrame, type Frame, FrameDecoder } from "../../server/kernels/frames.ts";

function decode(bytes: Uint8Array, chunkSize: number): { frames: Frame[]; stray: string[] } {
  const found = { frames: [] as Frame[], stray: [] as string[] };
  const decoder = new FrameDecoder((frame) => found.frames.push(frame), (line) => found.stray.push(line));
  for (let start = 0; start < bytes.length; start += chunkSize) decoder.push(bytes.slice(start, start + chunkSize));
  return found;
}

Deno.test("FrameDecoder gives back what encodeFrame wrote, wherever the bytes are cut", () => {
  const frames: Frame[] = [
    { type: "stream", content: { text: "中文\n😀" } },
    { type: "comm_msg", content: {}, buffers: [Uint8Array.of(10, 0, 255), new Uint8Array(), Uint8Array.of(10)] },
    { type: "comm_msg", content: {}, buffers: [new Uint8Array()] },
    { type: "execute_reply", id: 1, content: {} },
  ];
  const bytes = Uint8Array.from(frames.flatMap((frame) => [...encodeFrame(frame)]));
  for (let size = 1; size <= bytes.length; size++) assert.deepEqual(decode(bytes, size), { frames, stray: [] });
});

Deno.test("FrameDecoder sets aside lines that are not frames", () => {
  const bytes = new TextEncoder().encode('Welcome\n{"type":"cut\n{"type":"ready","content":{}}\n');
  assert.deepEqual(decode(bytes, 5), {
    frames: [{ type: "ready", content: {} }],
    stray: ["Welcome\n", '{"type":"cut\n'],
  });
});
