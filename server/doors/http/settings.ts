import type { Grant } from "../../clients/grant.ts";
import type { EndpointSettings } from "../mcp/http_endpoint.ts";

export const DEFAULT_SESSION_IDLE_MS = 3_600_000;

/** How one HTTP service listens, and whom it lets in. */
export interface ServiceSettings extends EndpointSettings {
  readonly grant: Grant;
  readonly token: string;
  readonly hostname: string;
  /** 0 for any. Without one, the port last used for this root, or else the first that is free. */
  readonly port?: number;
  /** If `port` is taken, the next free one will do. All of an editor's windows may have the same setting. */
  readonly takesNextPort?: boolean;
  /** PEM text. */
  readonly tls?: { readonly cert: string; readonly key: string };
  /** Where clients reach it, if that is not where it listens. Ends in a slash. */
  readonly publicUrl?: string;
  /** Another application shows the panel, so replies carry no link to it, and its kernels go when it does. */
  readonly embedded?: boolean;
  /** A VS Code window started it, and connects to it. */
  readonly editor?: boolean;
}
