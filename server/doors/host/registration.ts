/** The host's side of runtime_file.ts: it holds its names, and keeps its address under them. */
import { join } from "node:path";
import { delay } from "../../common/delay.ts";
import { Turns } from "../../common/turns.ts";
import { renewLedger } from "../../files/ledger.ts";
import { attempt, writeWhole } from "../../files/lenient.ts";
import { type Lock, tryHold } from "../../files/lock.ts";
import { removeIfExists } from "../../files/stat.ts";
import { makePrivateFolder } from "../../system/home.ts";
import { addressOf, type HostAddress, lastingFolder, OWN_HOST, runtimeFile } from "./runtime_file.ts";

/** A client that looks whether a host is alive holds the lock for an instant. */
const LOCK_ATTEMPTS = 5;
const RETRY_MS = 2;

export class Registration {
  readonly address: HostAddress;
  readonly #names = new Map<string, Lock>();
  readonly #turns = new Turns();
  readonly #lastingFile: string;
  #lastingLock?: Lock;
  #isWithdrawn = false;

  /** `lock` is that of this build's name. */
  constructor(lock: Lock, address: HostAddress) {
    this.address = address;
    this.#lastingFile = join(lastingFolder(), `${address.pid}-${address.port}`);
    this.#names.set(OWN_HOST, lock);
    this.#publish();
  }

  /** Also answers to another name, unless a host has it. */
  addName(host: string): Promise<void> {
    return this.#turns.take(async () => {
      if (!this.#names.has(host) && await this.#take(host)) this.#publish();
    });
  }

  /** Puts back what a cleaner of temporary files has taken. */
  restore(): Promise<void> {
    return this.#turns.take(async () => {
      renewLedger();
      for (const [host, lock] of [...this.#names]) {
        const isFindable = attempt(() => lock.isHeld()) && addressOf(host)?.pid === Deno.pid;
        if (isFindable || this.#isWithdrawn) continue;
        lock.release();
        this.#names.delete(host);
        await this.#take(host).catch(() => false);
      }
      // If another host has taken its place meanwhile, `status` and `stop` must still find this one.
      for (const host of [OWN_HOST, `${OWN_HOST}-${Deno.pid}`]) {
        if (this.#names.size === 0) await this.#take(host).catch(() => false);
      }
      attempt(() => this.#publish());
    });
  }

  /** The locks stay until the process ends, so that no other host begins while this one still saves. */
  withdraw(): void {
    this.#isWithdrawn = true;
    for (const host of this.#names.keys()) attempt(() => removeIfExists(runtimeFile(host, "json")));
    attempt(() => removeIfExists(this.#lastingFile));
    addEventListener("unload", () => [...this.#names.values(), this.#lastingLock].forEach((lock) => lock?.release()));
  }

  async #take(host: string): Promise<boolean> {
    for (let attempts = 0; attempts < LOCK_ATTEMPTS; attempts++, await delay(RETRY_MS)) {
      const lock = tryHold(runtimeFile(host, "lock"));
      if (lock) return Boolean(this.#names.set(host, lock));
    }
    return false;
  }

  #publish(): void {
    if (this.#isWithdrawn) return;
    for (const host of this.#names.keys()) {
      if (addressOf(host)?.hostSecret === this.address.hostSecret) continue;
      writeWhole(runtimeFile(host, "json"), JSON.stringify(this.address));
    }
    if (this.#lastingLock?.isHeld()) return;
    this.#lastingLock?.release();
    // The home folder may be read-only. The host's own checks then have to do.
    this.#lastingLock = attempt(() => {
      makePrivateFolder(lastingFolder());
      return tryHold(this.#lastingFile);
    });
  }
}
