/** `deno task package`: makes dist/notebench.tgz, for npm. */
import { join } from "node:path";
import { build } from "./build.ts";
import { DIST } from "./packaging/files.ts";
import { packForNpm } from "./packaging/npm_package.ts";

const tarball = join(DIST, "notebench.tgz");
await build();
await packForNpm(tarball);
console.log(`Made ${tarball}`);
