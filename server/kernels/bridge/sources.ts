// Imported as text, so that a bundle carries them.
import bridge from "../../../kernel/bridge.py" with { type: "text" };
import init from "../../../kernel/notebench_bridge/__init__.py" with { type: "text" };
import host from "../../../kernel/notebench_bridge/host.py" with { type: "text" };
import main from "../../../kernel/notebench_bridge/main.py" with { type: "text" };
import process from "../../../kernel/notebench_bridge/process.py" with { type: "text" };
import relay from "../../../kernel/notebench_bridge/relay.py" with { type: "text" };
import { SIDECAR_SOURCES } from "../sidecar/sources.ts";

/** The files of `kernel/` that the bridge runs from. It shares the sidecar's framing and guard. */
export const BRIDGE_SOURCES: Readonly<Record<string, string>> = {
  ...SIDECAR_SOURCES,
  "bridge.py": bridge,
  "notebench_bridge/__init__.py": init,
  "notebench_bridge/host.py": host,
  "notebench_bridge/main.py": main,
  "notebench_bridge/process.py": process,
  "notebench_bridge/relay.py": relay,
};
