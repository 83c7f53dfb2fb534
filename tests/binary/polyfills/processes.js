Deno.build = { ...Deno.build, standalone: true };

/** `setsid` becomes the program, so the process id stays that of the child. */
Deno.Command = class extends Deno.Command {
  constructor(program, { detached, ...options } = {}) {
    if (detached) super("/usr/bin/setsid", { ...options, args: [program, ...options.args ?? []] });
    else super(program, options);
  }
};
