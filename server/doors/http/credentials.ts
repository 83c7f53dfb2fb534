import { dirname } from "node:path";
import { dropOldest } from "../../common/drop_oldest.ts";
import { Failure } from "../../common/failure.ts";
import type { Grant } from "../../clients/grant.ts";
import { attempt } from "../../files/lenient.ts";
import { dataPath, makePrivateFolder } from "../../system/home.ts";
import { digest } from "../../common/notebook/digest.ts";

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

/** Single-use stand-ins for the token, for where it would be seen or cannot be sent. Each is issued for a value. */
export class OneTimeCodes<Value> {
  readonly #issued = new Map<string, { value: Value; expiry: number }>();
  readonly #lifetimeMs: number;

  constructor(lifetimeMs: number) {
    this.#lifetimeMs = lifetimeMs;
  }

  issue(value: Value): string {
    const code = randomSecret();
    this.#issued.set(code, { value, expiry: Date.now() + this.#lifetimeMs });
    dropOldest(this.#issued, MAX_CODES);
    return code;
  }

  redeem(code: string): Value | undefined {
    const issued = this.#issued.get(code);
    this.#issued.delete(code);
    return issued && Date.now() < issued.expiry ? issued.value : undefined;
  }
}
