/** The way in to sharing a local notebook with a Jupyter Server that has it open. With no server, it loads nothing. */
import type { LocalSharing } from "../backends/jupyter/local_sharing.ts";
import { runningServers } from "../kernels/remote/server/running_servers.ts";
import type { Call } from "../clients/call.ts";
import type { LiveNotebook } from "../live/live_notebook.ts";
import { isWithin } from "../live/root.ts";
import { renameFollower } from "./outside_renames.ts";

type Caller = Pick<Call, "client" | "workspace">;

const sharings = new WeakMap<LiveNotebook, Promise<LocalSharing>>();
const inTabs = new WeakSet<LiveNotebook>();
const lastCallers = new WeakMap<LiveNotebook, Caller>();

/** A long run goes on saving with nobody calling, and each save would overwrite the typing in a room opened since. */
function followDuringRuns(notebook: LiveNotebook): void {
  notebook.sync.listen(() => {
    if (notebook.queue.runningStep) followServers(notebook, lastCallers.get(notebook)!)?.catch(() => {});
  });
}

/** Puts a notebook on the server that has it open, or takes it back. Gives no promise if there is nothing to ask. */
export function followServers(notebook: LiveNotebook, { client, workspace }: Caller): Promise<void> | undefined {
  // Whoever names a gateway has said where kernels are to run.
  if (client.grant.gateway || !client.root.contains(notebook.path)) return undefined;
  if (!lastCallers.has(notebook)) followDuringRuns(notebook);
  lastCallers.set(notebook, { client, workspace });
  const servers = runningServers(client.grant.env).filter(({ root }) => isWithin(root, notebook.path));
  if (!sharings.has(notebook)) {
    if (servers.length === 0) return undefined;
    sharings.set(
      notebook,
      import("../backends/jupyter/local_sharing.ts").then(({ LocalSharing }) =>
        new LocalSharing(notebook, renameFollower(workspace))
      ),
    );
  }
  return sharings.get(notebook)!.then(async (sharing) => {
    await sharing.follow(servers, client);
    if (sharing.hasTabWithoutKernel) inTabs.add(notebook);
    else inTabs.delete(notebook);
  });
}

/** Such a notebook stays on the disk's backend, which knows nothing of servers. */
export function hasTabWithoutKernel(notebook: LiveNotebook): boolean {
  return inTabs.has(notebook);
}
