/** `tryLockSync`. An FsFile does not show its descriptor, so the lock is taken on a second one for the same path. */
const { symbols: libc } = Deno.dlopen("libc.so.6", {
  open: { parameters: ["buffer", "i32"], result: "i32" },
  flock: { parameters: ["i32", "i32"], result: "i32" },
  close: { parameters: ["i32"], result: "i32" },
});
const [LOCK_SH, LOCK_EX, LOCK_NB, O_CLOEXEC] = [1, 2, 4, 0o2000000];

const { openSync } = Deno;
Deno.openSync = (path, options) => {
  const file = openSync(path, options);
  const close = file.close.bind(file);
  let descriptor = -1;
  return Object.assign(file, {
    tryLockSync(exclusive) {
      if (descriptor < 0) descriptor = libc.open(new TextEncoder().encode(`${path}\0`), O_CLOEXEC);
      return libc.flock(descriptor, (exclusive ? LOCK_EX : LOCK_SH) | LOCK_NB) === 0;
    },
    close() {
      if (descriptor >= 0) libc.close(descriptor);
      descriptor = -1;
      close();
    },
    [Symbol.dispose]() {
      this.close();
    },
  });
};
