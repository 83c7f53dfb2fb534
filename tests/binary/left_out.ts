/** The black-box tests that cannot run on some target, by the start of their names, each with its reason. */
export type Target = "deno-1.41" | "linux" | "darwin" | "windows" | "wine";

const NEEDS_POSIX = "it relies on POSIX processes and signals";
const NEEDS_MODES = "it checks POSIX file modes";
const COUNTS_EVENTS = "it counts inotify's events";
const NEEDS_GIT = "there is no Git for Windows under Wine";

const ON_WINDOWS = {
  "a file is wholly old or wholly new": COUNTS_EVENTS,
  "streaming output is saved as it comes": COUNTS_EVENTS,
  "when the host is killed, calls in flight fail once": NEEDS_POSIX,
  "a stale or damaged runtime file is harmless": NEEDS_POSIX,
  "kernels and their children end with a host that is killed": NEEDS_POSIX,
  "a host with no client finishes its run": NEEDS_POSIX,
  "a host with no kernel ends with its last client": NEEDS_POSIX,
  "status shows the host, and stop ends it": NEEDS_POSIX,
  "history grows with the change, not the notebook": NEEDS_MODES,
  "notebooks are renamed, copied and deleted": NEEDS_MODES,
  "a read waits for a program that holds the lock": "a lock there makes the read itself fail",
  "run saves what it has when it is interrupted": "it sends SIGINT",
  "a dead kernel is reported with its status": "it expects the name of a signal",
};

export const LEFT_OUT: Record<Target, Record<string, string>> = {
  "deno-1.41": {
    "plots reach the model as bounded images": "scaling an image needs OffscreenCanvas",
    "mistakes on the command line are named": "this version's parseArgs crashes on an unknown option",
  },
  linux: {},
  darwin: {
    "a file is wholly old or wholly new": COUNTS_EVENTS,
    "streaming output is saved as it comes": COUNTS_EVENTS,
  },
  windows: ON_WINDOWS,
  wine: {
    ...ON_WINDOWS,
    "diff shows changes by cell to a terminal": NEEDS_GIT,
    "a file that git left with markers": NEEDS_GIT,
    "a merge keeps a line deleted by hand": NEEDS_GIT,
    "git install makes git diff and merge": NEEDS_GIT,
    "with --strip, outputs stay": NEEDS_GIT,
    "a folder in a clone that looks like a repository": NEEDS_GIT,
  },
};
