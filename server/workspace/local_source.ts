import { isAbsolute } from "node:path";
import type { Backend } from "./backend.ts";
import { DiskStore } from "./disk_store.ts";
import { LOCAL_KERNELS } from "./local_kernels.ts";
import { canonicalPath, Root } from "./root.ts";
import type { Source } from "./source.ts";

/** A folder on this machine. Its keys are canonical paths. */
export class LocalSource extends Root implements Source {
  claims(path: string): boolean {
    return isAbsolute(path) && !path.includes("\0") && this.contains(canonicalPath(path));
  }

  backendFor(key: string): Backend {
    return { store: new DiskStore(key), kernels: LOCAL_KERNELS };
  }
}
