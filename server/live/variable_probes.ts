/** The Python that describes a kernel's values. */
import variables from "../../kernel/notebench_probe/variables.py" with { type: "text" };
import deadline from "../../kernel/notebench_probe/variables_deadline.py" with { type: "text" };
import failure from "../../kernel/notebench_probe/variables_failure.py" with { type: "text" };
import filters from "../../kernel/notebench_probe/variables_filters.py" with { type: "text" };
import frames from "../../kernel/notebench_probe/variables_frames.py" with { type: "text" };
import inert from "../../kernel/notebench_probe/variables_inert.py" with { type: "text" };
import outputs from "../../kernel/notebench_probe/variables_outputs.py" with { type: "text" };
import running from "../../kernel/notebench_probe/variables_running.py" with { type: "text" };
import sources from "../../kernel/notebench_probe/variables_sources.py" with { type: "text" };
import stack from "../../kernel/notebench_probe/variables_stack.py" with { type: "text" };
import summaries from "../../kernel/notebench_probe/variables_summaries.py" with { type: "text" };
import tables from "../../kernel/notebench_probe/variables_tables.py" with { type: "text" };
import text from "../../kernel/notebench_probe/variables_text.py" with { type: "text" };
import { Probe } from "../kernels/probe.ts";

/** Twice what the kernel allows itself. Past it, something else holds the kernel, or compiled code hangs. */
export const PATIENCE_MS = 10_000;

const SOURCES = {
  variables_deadline: deadline,
  variables_text: text,
  variables_tables: tables,
  variables_filters: filters,
  variables_frames: frames,
  variables_summaries: summaries,
  variables_outputs: outputs,
  variables_sources: sources,
  variables,
  variables_inert: inert,
  variables_stack: stack,
};
export const probe: Probe = new Probe({ ...SOURCES, variables_failure: failure });
export const runningProbe: Probe = new Probe({ ...SOURCES, variables_running: running });
