/** `deno task package`: makes the packages for npm, DeepSeek Harness and VS Code, in dist/. */
import { join } from "node:path";
import { build } from "./build.ts";
import { DSH_TARBALL, packForDsh } from "./packaging/dsh_package.ts";
import { DIST } from "./packaging/files.ts";
import { packForNpm } from "./packaging/npm_package.ts";
import { packForVscode, VSIX } from "./packaging/vscode_package.ts";

const tarball = join(DIST, "notebench.tgz");
await build();
await Promise.all([packForNpm(tarball), packForDsh(), packForVscode()]);
console.log(`Made ${tarball}, ${DSH_TARBALL} and ${VSIX}`);
