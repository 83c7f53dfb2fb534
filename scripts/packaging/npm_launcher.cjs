#!/usr/bin/env node
// The npm package's command. It runs notebench on the Deno that npm installed for this system.
"use strict";
const { accessSync, chmodSync, constants } = require("node:fs");
const { join } = require("node:path");
const process = require("node:process");

const WINDOWS = process.platform === "win32";

function fail(message) {
  console.error(`notebench: ${message}`);
  process.exit(1);
}

function findDeno() {
  const name = `@deno/${process.platform}-${process.arch}${process.platform === "linux" ? "-glibc" : ""}`;
  try {
    return require.resolve(`${name}/deno${WINDOWS ? ".exe" : ""}`);
  } catch {
    fail(
      `Its runtime, the package ${name}, is not installed. Install notebench again without --omit=optional. ` +
        "There are runtimes for macOS, Windows and Linux with glibc, on x64 and arm64.",
    );
  }
}

/** Some package managers drop the bit. */
function makeExecutable(path) {
  try {
    accessSync(path, constants.X_OK);
  } catch {
    chmodSync(path, 0o755);
  }
}

function runAsChild(deno, args) {
  const child = require("node:child_process").spawn(deno, args, { stdio: "inherit" });
  // Windows gives Ctrl-C to the whole console, and `kill` there would leave no time to save.
  const signals = WINDOWS ? ["SIGINT", "SIGBREAK"] : ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];
  for (const signal of signals) process.on(signal, () => WINDOWS || child.kill(signal));
  child.on("error", (error) => fail(`Cannot start "${deno}": ${error.message}`));
  child.on("exit", (code, signal) => {
    if (!signal) process.exit(code);
    process.removeAllListeners(signal);
    process.exitCode = 1;
    process.kill(process.pid, signal);
  });
}

const deno = findDeno();
const args = ["run", "-A", "--no-config", join(__dirname, "notebench.js"), ...process.argv.slice(2)];
process.env.DENO_NO_UPDATE_CHECK = "1";
makeExecutable(deno);
// From 22.15 on, Node can give its place to Deno instead of waiting beside it.
if (process.execve && !WINDOWS) process.execve(deno, [deno, ...args], { ...process.env });
else runAsChild(deno, args);
