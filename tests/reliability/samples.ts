/** Small inputs that use most of each format. */
import { code, markdown, notebook } from "../support/notebooks.ts";

const OUTPUTS = [
  { output_type: "stream", name: "stdout", text: ["a\n", "é\r"] },
  { output_type: "execute_result", execution_count: 1, metadata: {}, data: { "text/html": "<table><tr><td>1" } },
  { output_type: "display_data", metadata: {}, data: { "image/png": "AAAA", "text/plain": ["x"] } },
  { output_type: "display_data", metadata: {}, data: { "application/vnd.plotly.v1+json": { data: [{ x: [1] }] } } },
  { output_type: "error", ename: "E", evalue: "v", traceback: ["\x1b[31mE"] },
];
const CELLS = [
  markdown('# 雨 "T"', { attachments: { "a.png": { "image/png": "AAAA" } } }),
  code("x = 1\nx", { execution_count: 1, outputs: OUTPUTS, metadata: { tags: ["t"] } }),
  code(""),
];
const METADATA = {
  kernelspec: { name: "python3", display_name: "P", language: "python" },
  language_info: { name: "python" },
};
const VERSION_3_CELLS = [
  { cell_type: "heading", level: 2, source: ["H"], metadata: {} },
  {
    cell_type: "code",
    input: ["1"],
    prompt_number: 1,
    language: "python",
    outputs: [
      { output_type: "pyout", prompt_number: 1, text: ["1"], png: "AAAA", json: ["{}"], metadata: { png: {} } },
      { output_type: "stream", stream: "stdout", text: "a" },
      { output_type: "pyerr", ename: "E", evalue: "", traceback: [] },
    ],
  },
];

export const NOTEBOOKS = [
  JSON.stringify(notebook(CELLS, { metadata: METADATA }), null, 1),
  JSON.stringify(notebook(CELLS, { minor: 2 })),
  JSON.stringify({ metadata: { name: "" }, nbformat: 3, nbformat_minor: 0, worksheets: [{ cells: VERSION_3_CELLS }] }),
];

export const FRAMES = [
  { type: "execute_input", content: { execution_count: 1 } },
  { type: "clear_output", content: { wait: true } },
  ...OUTPUTS.map(({ output_type, ...content }) => ({ type: output_type, content })),
  { type: "display_data", content: { data: { "text/plain": "a" }, metadata: {}, transient: { display_id: "d" } } },
  { type: "comm_msg", content: { data: {} }, buffers: [Uint8Array.of(10, 0, 255), Uint8Array.of(1)] },
  { type: "execute_reply", id: 1, content: { status: "ok" } },
];

export const NOTES = [
  '---\ntype: note\nid: "a1"\ntitle: 雨 and rain\ncolor: blue\ntags:\n  - one\n  - "2"\ncreated: "2027-01-02"\n' +
  'source:\n  label: "x"\n  seq: 3\nderivedFrom: []\n---\nBody\n\n---\nMore\n',
  "---\r\n# mine\r\nid: 0012 # one\r\ntitle: >\r\n  Folded\r\ntags: &t [a, b]\r\nmine: {k: *t}\r\n---\r\nBody",
];

export const CANVAS = JSON.stringify(
  {
    nodes: [
      { id: "a1", type: "text", text: "[[.noteboard/notes/a1]]", x: 0, y: 0, width: 260, height: 180, color: "3" },
      { id: "tag:one", type: "text", text: "# 雨", x: 0, y: -80, width: 260, height: 50 },
      { id: "g", type: "group", label: "G", x: -9, y: -90, width: 400, height: 400, noteboard: { kind: "x" } },
    ],
    edges: [{ id: "e", fromNode: "a1", toNode: "g", label: "to" }],
  },
  null,
  "\t",
);
