/** The black-box tests that cannot run on some target, by the start of their names, each with its reason. */
export type Target = "deno-1.41" | "linux" | "darwin" | "windows" | "wine";

const NEEDS_PS = "it watches processes with `ps`";
const NEEDS_MODES = "it checks POSIX file modes";
const COUNTS_EVENTS = "it counts inotify's events";

export const LEFT_OUT: Record<Target, Record<string, string>> = {
  "deno-1.41": {
    "plots reach the model as bounded images": "scaling an image needs OffscreenCanvas",
    "mistakes on the command line are named": "this version's parseArgs crashes on an unknown option",
  },
  linux: {},
  wine: {},
  darwin: {
    "a file is wholly old or wholly new": COUNTS_EVENTS,
    "streaming output is saved as it comes": COUNTS_EVENTS,
  },
  windows: {
    "a file is wholly old or wholly new": COUNTS_EVENTS,
    "streaming output is saved as it comes": COUNTS_EVENTS,
    "when the host is killed, calls in flight fail once": NEEDS_PS,
    "a stale or damaged runtime file is harmless": NEEDS_PS,
    "kernels and their children end with a host that is killed": NEEDS_PS,
    "a host with no client finishes its run": NEEDS_PS,
    "a host with no kernel ends with its last client": NEEDS_PS,
    "status shows the host, and stop ends it": NEEDS_PS,
    "history grows with the change, not the notebook": NEEDS_MODES,
    "notebooks are renamed, copied and deleted": NEEDS_MODES,
    "a read waits for a program that holds the lock": "a lock there makes the read itself fail",
    "run saves what it has when it is interrupted": "it sends SIGINT",
    "a dead kernel is reported with its status": "it expects the name of a signal",
  },
};
