/** Runs a program on this terminal, and ends this process with its status if it fails. */
export async function run(program: string, args: string[], options: Deno.CommandOptions = {}): Promise<void> {
  const { code } = await new Deno.Command(program, { args, ...options }).spawn().status;
  if (code === 0) return;
  console.error(`Failed with status ${code}: ${program} ${args.join(" ")}`);
  Deno.exit(code);
}
