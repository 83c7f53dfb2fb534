import type { KernelClient, KernelSettings } from "../kernels/provider.ts";

/** All that a live notebook knows of whoever asks something of it. */
export interface Caller extends KernelClient {
  readonly grant: KernelSettings & { readonly readOnly: boolean; readonly isEmbedded?: boolean };
  /** Who history says made its changes. */
  readonly name: string;
  /** Things to tell it with its next reply. */
  readonly notices: string[];
}
