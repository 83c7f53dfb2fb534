/** Builders for the tests of outputs and exports. */
import * as fc from "fast-check";
import type { MimeBundle, Output } from "../notebook/format.ts";

/** One pixel. */
export const TINY_PNG =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

export function stream(text: string | string[], name = "stdout"): Output {
  return { output_type: "stream", name, text };
}

export function display(data: MimeBundle): Output {
  return { output_type: "display_data", data, metadata: {} };
}

export function html(markup: string): Output {
  return display({ "text/html": markup, "text/plain": "<IPython.core.display.HTML object>" });
}

export function error(ename: string, evalue: string, traceback: string[]): Output {
  return { output_type: "error", ename, evalue, traceback };
}

const anyValue = fc.jsonValue({ maxDepth: 2 });
const mimeTypes = fc.constantFrom(
  ..."plain html markdown latex llm+plain".split(" ").map((name) => `text/${name}`),
  ..."png svg+xml".split(" ").map((name) => `image/${name}`),
  ..."plotly.v1 vegalite.v5 vega.v5 bokehjs_exec.v0 jupyter.widget-view".split(" ")
    .map((name) => `application/vnd.${name}+json`),
  "application/json",
);

/** Outputs as an invalid notebook may hold them: any field missing, or of any type. */
export const invalidOutputs = fc.record({
  output_type: fc.oneof(fc.constantFrom("stream", "error", "display_data", "execute_result"), anyValue),
  name: anyValue,
  text: anyValue,
  ename: anyValue,
  evalue: anyValue,
  traceback: anyValue,
  metadata: anyValue,
  data: fc.oneof(fc.dictionary(mimeTypes, anyValue, { maxKeys: 2 }), anyValue),
}, { requiredKeys: [] }) as fc.Arbitrary<unknown> as fc.Arbitrary<Output>;
