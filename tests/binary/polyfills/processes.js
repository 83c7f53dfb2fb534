Deno.build = { ...Deno.build, standalone: true };

/** `setsid` becomes the program, so the process id stays that of the child. */
Deno.Command = class extends Deno.Command {
  constructor(program, { detached, ...options } = {}) {
    const args = [...detached ? [program] : [], ...options.args ?? []];
    super(detached ? "/usr/bin/setsid" : program, { ...options, args });
  }
};
