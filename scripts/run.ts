/** Runs a program on this terminal, and ends this process with its status if it fails. */
export async function run(program: string, args: string[], options: Deno.CommandOptions = {}): Promise<void> {
  const { code } = await new Deno.Command(program, { args, ...options }).spawn().status;
  if (code === 0) return;
  console.error(`Failed with status ${code}: ${program} ${args.join(" ")}`);
  Deno.exit(code);
}

/** What a program prints. It must succeed. */
export async function outputOf(program: string, args: string[], options: Deno.CommandOptions = {}): Promise<string> {
  const { code, stdout } = await new Deno.Command(program, { args, stderr: "inherit", ...options }).output();
  if (code !== 0) throw new Error(`Failed with status ${code}: ${program} ${args.join(" ")}`);
  return new TextDecoder().decode(stdout);
}
