/**
 * The small modules that the first paint shares with code that loads later. The bundler makes a file for each set of
 * importers that it finds, so without one importer of them all, each would be a request of its own at start-up.
 */
import "lit/directives/keyed.js";
import "lit/directives/live.js";
import "../../server/common/html/outside_code.ts";
import "../../server/common/listeners.ts";
import "../../server/common/notebook/stream_text.ts";
import "../../server/common/outputs/traceback.ts";
import "../../server/common/named_path.ts";
import "./base64.ts";
import "./clicks.ts";
import "./dialog.ts";
import "./download.ts";
import "./draft_store.ts";
import "./error_code.ts";
import "./keys.ts";
import "./menu.ts";
import "./time.ts";
import "./toast.ts";
