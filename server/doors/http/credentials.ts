import { dirname } from "node:path";
import { Failure } from "../../common/failure.ts";
import type { Grant } from "../../clients/grant.ts";
import { attempt } from "../../files/lenient.ts";
import { dataPath, makePrivateFolder } from "../../system/home.ts";
import { digest } from "../../common/notebook/digest.ts";

const CODE_LIFETIME_MS = 10 * 60_000;
const MAX_CODES = 200;

export function randomSecret(): string {
  return crypto.getRandomValues(new Uint8Array(24)).toHex();
}

/** Names what is remembered for one root and permission. */
export function grantKey({ root, readOnly }: Grant): string {
  return `${digest(root, 40)}-${readOnly ? "read" : "write"}`;
}

/** NOTEBENCH_TOKEN, or else a random token for this root and permission, which is kept so that client configs last. */
export function tokenFor(grant: Grant): string {
  const chosen = Deno.env.get("NOTEBENCH_TOKEN");
  if (chosen) {
    if (/^[\x21-\x7e]+$/.test(chosen)) return chosen;
    throw new Failure("invalid_arguments", "NOTEBENCH_TOKEN must be printable ASCII with no spaces. Choose another.");
  }
  const path = dataPath("tokens", grantKey(grant));
  makePrivateFolder(dirname(path));
  const file = Deno.openSync(path, { read: true, write: true, create: true, mode: 0o600 });
  try {
    // Without flock, only two commands that make the first token at the same instant could disagree.
    attempt(() => file.lockSync(true));
    const buffer = new Uint8Array(200);
    const kept = new TextDecoder().decode(buffer.subarray(0, file.readSync(buffer) ?? 0)).trim();
    if (kept) return kept;
    const token = randomSecret();
    file.writeSync(new TextEncoder().encode(`${token}\n`));
    return token;
  } finally {
    file.close();
  }
}

/** Single-use stand-ins for the token, for links that pass through a model or a process list. */
export class LoginCodes {
  readonly #expiries = new Map<string, number>();

  issue(): string {
    const code = randomSecret();
    this.#expiries.set(code, Date.now() + CODE_LIFETIME_MS);
    if (this.#expiries.size > MAX_CODES) this.#expiries.delete(this.#expiries.keys().next().value!);
    return code;
  }

  redeem(code: string): boolean {
    const expiry = this.#expiries.get(code) ?? 0;
    this.#expiries.delete(code);
    return Date.now() < expiry;
  }
}
