/** Compares in a time that does not tell how much of a guess was right. */
export function isSameSecret(guess: string, secret: string): boolean {
  let difference = guess.length ^ secret.length;
  for (let at = 0; at < secret.length; at++) difference |= guess.charCodeAt(at) ^ secret.charCodeAt(at);
  return difference === 0;
}

/** This process's environment as any program that it starts may have it. */
export function envWithoutToken(): Record<string, string> {
  const env = Deno.env.toObject();
  // A gateway's URL may hold its token.
  for (const name of ["NOTEBENCH_TOKEN", "NOTEBENCH_GATEWAY", "JUPYTER_GATEWAY_AUTH_TOKEN"]) delete env[name];
  return env;
}
