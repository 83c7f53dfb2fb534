/** The black-box tests that cannot run on some target, by the start of their names, each with its reason. */
export type Target = "deno-1.41" | "linux" | "darwin" | "windows" | "wine";

const SENDS_SIGNAL = "it asks a program to end by a signal, which on Windows kills it";
const NEEDS_MODES = "it checks POSIX file modes and links";
const NEEDS_SH = "it has commands for a POSIX shell";
const COUNTS_EVENTS = "it counts inotify's events";
const NEEDS_GIT = "there is no Git for Windows under Wine";
const NEEDS_LINKS = "Wine 10 makes no symbolic links";

const ON_WINDOWS = {
  "a file is wholly old or wholly new": COUNTS_EVENTS,
  "streaming output is saved as it comes": COUNTS_EVENTS,
  "a deleted file comes back as a deleted notebook does": NEEDS_MODES,
  "save_text replaces only the version that was read": NEEDS_MODES,
  "a read waits for a program that holds the lock": "a lock there makes the read itself fail",
  "run saves what it has when it is interrupted": SENDS_SIGNAL,
  "run and verify exit with 143": SENDS_SIGNAL,
  "verify ends its kernel on a timeout and on Ctrl-C": SENDS_SIGNAL,
  "serve ends cleanly on SIGTERM": SENDS_SIGNAL,
  "over HTTP, a stateless call without a session": SENDS_SIGNAL,
  "a dead kernel is reported with its status": "it expects the name of a signal",
  "variables are listed and shown without a trace": "it sets SIGALRM, and stops the kernel by a signal",
  "export refuses a name that would mislead": "it makes named pipes with mkfifo",
  "among twenty thousand new variables": "without a fork, there is no time to compare so many values",
  "notebench PATH opens a browser on that notebook": NEEDS_SH,
  "a script computes what its notebook does: withIPython": NEEDS_SH,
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
    "files inside the root are fetched, never as a page": NEEDS_LINKS,
    "links and journals in a cloned board": NEEDS_LINKS,
    "no edit by another program is missed in a large folder": NEEDS_LINKS,
    "delete_file removes a plain file or a link": NEEDS_LINKS,
    "a read-only token gets other files only with --share-files": NEEDS_LINKS,
    "agents that start at the same instant share one host": NEEDS_LINKS,
    "paths stay inside the root, after links are resolved": NEEDS_LINKS,
    "a model, a pin and a Markdown export get the same picture": "there is no Chromium under Wine",
    "a project's .venv without IPython is used unchanged": "it installs IPython, and Wine runs without a network",
    "run gives a notebook the values and the folder": "it installs papermill, and Wine runs without a network",
    "a noisy cell gives head, tail and error": "each print goes through Wine's server, so 200,000 outlast the call",
  },
};
