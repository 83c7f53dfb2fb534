import assert from "node:assert/strict";
import { dirname, join, relative } from "node:path";
import { pythonsIn } from "./search_path.ts";
import { usualFolders } from "./usual_places.ts";

/** Lays the programs out as on a Mac whose user is "me", and gives those that are found, in order. */
function foundOnMac(programs: string[], env: (top: string) => Record<string, string> = () => ({})): string[] {
  const top = Deno.makeTempDirSync();
  try {
    for (const program of programs) {
      Deno.mkdirSync(dirname(join(top, program)), { recursive: true });
      Deno.writeTextFileSync(join(top, program), "", { mode: 0o755 });
    }
    const given = { HOME: join(top, "Users/me"), ...env(top) };
    return Array.from(pythonsIn(usualFolders(given, { os: "darwin", top }), given, top), (one) => relative(top, one));
  } finally {
    Deno.removeSync(top, { recursive: true });
  }
}

Deno.test("usualFolders has each installer's Python, the newest first and Apple's last", () => {
  const programs = [
    "Users/me/miniforge3/bin/python3",
    "Users/me/opt/anaconda3/bin/python3",
    "opt/miniconda3/bin/python3",
    "opt/homebrew/Caskroom/miniconda/base/bin/python3",
    "opt/homebrew/bin/python3",
    "usr/local/bin/python3",
    "opt/homebrew/opt/python@3.12/libexec/bin/python3",
    "Library/Frameworks/Python.framework/Versions/3.13/bin/python3",
    "Library/Frameworks/Python.framework/Versions/3.9/bin/python3",
    "Users/me/.local/share/uv/python/cpython-3.14.0-macos-aarch64-none/bin/python3",
    "Users/me/.pyenv/versions/3.11.10/bin/python3",
    "Users/me/.pyenv/versions/3.11.9/bin/python3",
    "Applications/Xcode.app/Contents/Developer/usr/bin/python3",
    "Library/Developer/CommandLineTools/usr/bin/python3",
  ];
  assert.deepEqual(foundOnMac(programs), programs);
});

Deno.test("usualFolders lacks Apple's stand-in, which without the developer tools opens a dialog", () => {
  assert.deepEqual(foundOnMac(["usr/bin/python3"]), []);
});

Deno.test("usualFolders follows the variables that move a folder", () => {
  const moved = [
    "uv/cpython-3.13.1-macos-x86_64-none/bin/python3",
    "pyenv/versions/3.12.0/bin/python3",
    "x/usr/bin/python3",
  ];
  const env = (top: string) => ({
    UV_PYTHON_INSTALL_DIR: join(top, "uv"),
    PYENV_ROOT: join(top, "pyenv"),
    DEVELOPER_DIR: join(top, "x"),
  });
  assert.deepEqual(foundOnMac([...moved, "Users/me/.pyenv/versions/3.11.9/bin/python3"], env), moved);
});
