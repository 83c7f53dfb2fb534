import { isAbsolute } from "node:path";
import { canonicalPath } from "../../files/canonical.ts";
import type { Backend } from "../../live/backend.ts";
import { DiskFiles } from "./disk_files.ts";
import { DiskStore } from "./disk_store.ts";
import type { Files } from "../../live/files.ts";
import { LOCAL_KERNELS } from "./local_kernels.ts";
import { Root } from "../../live/root.ts";
import type { Source } from "../../live/source.ts";

/** A folder on this machine. Its keys are canonical paths. */
export class LocalSource extends Root implements Source {
  readonly files: Files;

  constructor(path: string, umask?: number) {
    super(path);
    this.files = new DiskFiles(this, umask);
  }

  claims(path: string): boolean {
    return isAbsolute(path) && !path.includes("\0") && this.contains(canonicalPath(path));
  }

  backendFor(key: string): Backend {
    return { store: new DiskStore(key), kernels: LOCAL_KERNELS };
  }
}
