/** `deno task package`: makes dist/notebench.tgz, for npm, and dist/dsh-notebench.tgz, for DeepSeek Harness. */
import { join } from "node:path";
import { build } from "./build.ts";
import { DSH_TARBALL, packForDsh } from "./packaging/dsh_package.ts";
import { DIST } from "./packaging/files.ts";
import { packForNpm } from "./packaging/npm_package.ts";

const tarball = join(DIST, "notebench.tgz");
await build();
await Promise.all([packForNpm(tarball), packForDsh()]);
console.log(`Made ${tarball} and ${DSH_TARBALL}`);
