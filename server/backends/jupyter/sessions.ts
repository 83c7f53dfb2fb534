/** A server's sessions, each of which ties a kernel to a notebook's path. */
import { basename } from "node:path";
import { KernelApi, type KernelModel } from "../../kernels/remote/kernel_api.ts";
import { isOwn } from "../../kernels/remote/ownership.ts";
import { type JupyterConnection, unlessRefused } from "../../kernels/remote/server/connection.ts";
import { isWithin } from "../../live/root.ts";

export interface Session {
  readonly id: string;
  readonly path: string;
  readonly type: string;
  readonly kernel?: KernelModel;
}

export function listSessions(connection: JupyterConnection): Promise<Session[]> {
  return connection.json<Session[]>("GET", "api/sessions");
}

/** The server leaves this to its clients. A kernel would otherwise stay under a name that no notebook has. */
export async function moveSessions(connection: JupyterConnection, from: string, to: string): Promise<void> {
  for (const { id, path } of await unlessRefused([403], listSessions(connection)) ?? []) {
    if (!isWithin(from, path)) continue;
    const moved = to + path.slice(from.length);
    const body = { path: moved, name: basename(moved) };
    await unlessRefused([404], connection.json("PATCH", `api/sessions/${encodeURIComponent(id)}`, { body }));
  }
}

/** One that notebench made counts once someone else has joined it. */
export async function hasTabSession(connection: JupyterConnection, path: string): Promise<boolean> {
  const sessions = await listSessions(connection).catch(() => []);
  return sessions.some(({ kernel, ...session }) =>
    session.path === path && (!kernel || !isOwn(new KernelApi(connection, kernel.id)) || (kernel.connections ?? 0) > 1)
  );
}
