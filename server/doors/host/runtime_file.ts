/** How clients find the host. A lock says that one is alive, and a private file beside it says where. */
import { runtimeFolder } from "../../system/home.ts";
import { VERSION } from "../../common/version.ts";

export interface HostAddress {
  readonly pid: number;
  /** On 127.0.0.1, which unlike a Unix socket is the same on every platform. */
  readonly port: number;
  /** The client shows this first. The host then shows its own, so neither trusts a stranger on that port. */
  readonly clientSecret: string;
  readonly hostSecret: string;
}

export class RuntimeFiles {
  readonly folder = runtimeFolder();
  /** Each version has a host of its own. */
  readonly #stem = `${this.folder}/host-${VERSION}`;
  readonly log = `${this.#stem}.log`;

  /** The open lock file if nobody else held it. Closing it lets go, and so does any kind of exit. */
  tryLock(exclusive: boolean): Deno.FsFile | undefined {
    const file = Deno.openSync(`${this.#stem}.lock`, { read: true, write: true, create: true, mode: 0o600 });
    if (file.tryLockSync(exclusive)) return file;
    file.close();
  }

  isHostAlive(): boolean {
    const lock = this.tryLock(false);
    lock?.close();
    return lock === undefined;
  }

  read(): HostAddress | undefined {
    try {
      const address = JSON.parse(Deno.readTextFileSync(`${this.#stem}.json`));
      return typeof address.hostSecret === "string" ? address : undefined;
    } catch {
      // Not there yet, or half written.
      return undefined;
    }
  }

  publish(address: HostAddress): void {
    this.withdraw();
    Deno.writeTextFileSync(`${this.#stem}.json`, JSON.stringify(address), { createNew: true, mode: 0o600 });
  }

  withdraw(): void {
    try {
      Deno.removeSync(`${this.#stem}.json`);
    } catch {
      // There was none.
    }
  }
}
