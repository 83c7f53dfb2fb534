/** What the build bundles: the command line, once the packed modules can be reached. */
import "./packed_modules.ts";
import "../../main.ts";
