/// <reference lib="dom" />
/**
 * Runs an output's scripts in a second frame inside this one. Where a frame may navigate is up to the policy of the page
 * around it, so this way that is always our policy, whichever application has mounted the panel.
 */
import { servePanel, tellPanel } from "../outputs/frame_side.ts";

/** Outputs are written for a white page, in either theme. */
const PRELUDE = `<!doctype html>
<meta charset="utf-8">
<style>html { background: #fff; color: #1c2330; font: 14px/1.5 system-ui, sans-serif }</style>
<script>
  {
    let lastExcess;
    new ResizeObserver(() => {
      const { offsetHeight, scrollHeight, clientHeight } = document.documentElement;
      const excess = (scrollHeight > clientHeight ? scrollHeight : offsetHeight) - clientHeight;
      // Content that is sized by the frame would otherwise push it taller without end.
      if (excess <= 0 || excess !== lastExcess) parent.postMessage({ height: innerHeight + excess }, "*");
      lastExcess = excess;
    }).observe(document.documentElement);
  }
  addEventListener("securitypolicyviolation", (event) => parent.postMessage({ refused: event.blockedURI }, "*"));
</script>
<body>`;

const inner = document.createElement("iframe");
inner.sandbox.add("allow-scripts");
inner.title = "Output";

addEventListener("message", ({ source, data }) => {
  if (source === inner.contentWindow) tellPanel({ height: data?.height, refused: data?.refused });
});

servePanel(({ spec }, box) => {
  // A change of theme must not run the scripts again.
  if (inner.isConnected) return;
  inner.srcdoc = PRELUDE + spec;
  box.append(inner);
});
