/// <reference lib="dom" />
/** The one script of an exported page. It plays the panel's part for the frames of server/export/html/frames.ts. */
import type { FromFrame, ToFrame } from "../outputs/frame_messages.ts";

const MOST_HEIGHT = 10_000;
/** A frame that says nothing must not hold up those after it. */
const PATIENCE_MS = 5_000;

const pages = new Map<string, Promise<string>>();

function unpack(name: string): Promise<string> {
  const packed = atob(document.querySelector(`script[data-page="${name}"]`)!.textContent!);
  const bytes = new Uint8Array(packed.length).map((_, at) => packed.charCodeAt(at));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

/** Resolves once the frame has drawn or failed. Until it has drawn, its stand-in shows. */
async function draw(box: HTMLElement): Promise<void> {
  const { page = "", label = "" } = box.dataset;
  if (!pages.has(page)) pages.set(page, unpack(page));
  const frame = Object.assign(document.createElement("iframe"), { title: label, srcdoc: await pages.get(page) });
  frame.sandbox.add("allow-scripts");
  // Like the images beside them, frames are on white in either theme, and so print as they are.
  const theme = { scheme: "light", text: "#1d232b", font: getComputedStyle(box).fontFamily };
  const message: ToFrame = { ...JSON.parse(box.querySelector(":scope > script")!.textContent!), theme };
  await new Promise((resolve) => {
    setTimeout(resolve, PATIENCE_MS);
    addEventListener("message", ({ source, data }) => {
      if (!source || source !== frame.contentWindow) return;
      const { ready, drawn, height, failure, link } = Object(data) as FromFrame;
      if (ready) frame.contentWindow!.postMessage(message, "*");
      if (Number.isFinite(height)) box.style.setProperty("--height", `${Math.min(height!, MOST_HEIGHT)}px`);
      if (drawn) box.classList.add("drawn");
      if (failure) frame.remove();
      if (link && /^(?:https?|mailto):/i.test(link)) open(link, "_blank", "noopener,noreferrer");
      if (drawn || failure) resolve(undefined);
    });
    box.append(frame);
  });
}

const boxes = [...document.querySelectorAll<HTMLElement>("main div.frame[data-page]")];

// A frame gets no time to draw anew for the paper, so it keeps its width there and is scaled.
addEventListener("beforeprint", () => {
  for (const box of boxes) {
    box.style.setProperty("--width", String(box.offsetWidth));
    // What scrolls inside its frame would be cut, and its picture is whole.
    box.classList.toggle("wide", Number(box.querySelector(".stand-in img")?.getAttribute("width")) > box.offsetWidth);
  }
});

// All are drawn, and not only those in view, since the page may be printed at any moment.
boxes.reduce((earlier, box) => earlier.then(() => draw(box)), Promise.resolve());
