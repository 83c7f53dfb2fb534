// Imported as text, so that a bundle carries them.
import launch from "../../../kernel/launch.py" with { type: "text" };
import pipRelay from "../../../kernel/pip_relay/pip.py" with { type: "text" };
import init from "../../../kernel/notebench_kernel/__init__.py" with { type: "text" };
import basicComms from "../../../kernel/notebench_kernel/basic_comms.py" with { type: "text" };
import comms from "../../../kernel/notebench_kernel/comms.py" with { type: "text" };
import descriptors from "../../../kernel/notebench_kernel/descriptors.py" with { type: "text" };
import display from "../../../kernel/notebench_kernel/display.py" with { type: "text" };
import environment from "../../../kernel/notebench_kernel/environment.py" with { type: "text" };
import eventLoop from "../../../kernel/notebench_kernel/event_loop.py" with { type: "text" };
import exactTables from "../../../kernel/notebench_kernel/exact_tables.py" with { type: "text" };
import framing from "../../../kernel/notebench_kernel/framing.py" with { type: "text" };
import guard from "../../../kernel/notebench_kernel/guard.py" with { type: "text" };
import history from "../../../kernel/notebench_kernel/history.py" with { type: "text" };
import historySearch from "../../../kernel/notebench_kernel/history_search.py" with { type: "text" };
import importHooks from "../../../kernel/notebench_kernel/import_hooks.py" with { type: "text" };
import inbox from "../../../kernel/notebench_kernel/inbox.py" with { type: "text" };
import interrupts from "../../../kernel/notebench_kernel/interrupts.py" with { type: "text" };
import introspection from "../../../kernel/notebench_kernel/introspection.py" with { type: "text" };
import kernel from "../../../kernel/notebench_kernel/kernel.py" with { type: "text" };
import libc from "../../../kernel/notebench_kernel/libc.py" with { type: "text" };
import lookalike from "../../../kernel/notebench_kernel/lookalike.py" with { type: "text" };
import magics from "../../../kernel/notebench_kernel/magics.py" with { type: "text" };
import main from "../../../kernel/notebench_kernel/main.py" with { type: "text" };
import outlet from "../../../kernel/notebench_kernel/outlet.py" with { type: "text" };
import peeks from "../../../kernel/notebench_kernel/peeks.py" with { type: "text" };
import pipeWatch from "../../../kernel/notebench_kernel/pipe_watch.py" with { type: "text" };
import profile from "../../../kernel/notebench_kernel/profile.py" with { type: "text" };
import prompts from "../../../kernel/notebench_kernel/prompts.py" with { type: "text" };
import quickImport from "../../../kernel/notebench_kernel/quick_import.py" with { type: "text" };
import shell from "../../../kernel/notebench_kernel/shell.py" with { type: "text" };
import system from "../../../kernel/notebench_kernel/system.py" with { type: "text" };
import threads from "../../../kernel/notebench_kernel/threads.py" with { type: "text" };
import tracebacks from "../../../kernel/notebench_kernel/tracebacks.py" with { type: "text" };
import transforms from "../../../kernel/notebench_kernel/transforms.py" with { type: "text" };
import widgets from "../../../kernel/notebench_kernel/widgets.py" with { type: "text" };
import windows from "../../../kernel/notebench_kernel/windows.py" with { type: "text" };

/** The files of `kernel/`, by their paths in it. */
export const SIDECAR_SOURCES: Readonly<Record<string, string>> = {
  "launch.py": launch,
  "pip_relay/pip.py": pipRelay,
  "notebench_kernel/__init__.py": init,
  "notebench_kernel/basic_comms.py": basicComms,
  "notebench_kernel/comms.py": comms,
  "notebench_kernel/descriptors.py": descriptors,
  "notebench_kernel/display.py": display,
  "notebench_kernel/environment.py": environment,
  "notebench_kernel/event_loop.py": eventLoop,
  "notebench_kernel/exact_tables.py": exactTables,
  "notebench_kernel/framing.py": framing,
  "notebench_kernel/guard.py": guard,
  "notebench_kernel/history.py": history,
  "notebench_kernel/history_search.py": historySearch,
  "notebench_kernel/import_hooks.py": importHooks,
  "notebench_kernel/inbox.py": inbox,
  "notebench_kernel/interrupts.py": interrupts,
  "notebench_kernel/introspection.py": introspection,
  "notebench_kernel/kernel.py": kernel,
  "notebench_kernel/libc.py": libc,
  "notebench_kernel/lookalike.py": lookalike,
  "notebench_kernel/magics.py": magics,
  "notebench_kernel/main.py": main,
  "notebench_kernel/outlet.py": outlet,
  "notebench_kernel/peeks.py": peeks,
  "notebench_kernel/pipe_watch.py": pipeWatch,
  "notebench_kernel/profile.py": profile,
  "notebench_kernel/prompts.py": prompts,
  "notebench_kernel/quick_import.py": quickImport,
  "notebench_kernel/shell.py": shell,
  "notebench_kernel/system.py": system,
  "notebench_kernel/threads.py": threads,
  "notebench_kernel/tracebacks.py": tracebacks,
  "notebench_kernel/transforms.py": transforms,
  "notebench_kernel/widgets.py": widgets,
  "notebench_kernel/windows.py": windows,
};
