/** What the panel and a widget's frame tell each other, on a port of their own. This file holds only types. */
import type { FromView, ToView } from "../../../server/common/widgets/packets.ts";
import type { Language, Theme } from "../../kit/context.ts";

export interface Look {
  readonly theme: Theme;
  readonly language: Language;
}

/** The one message to the frame's window, which brings the port. */
export interface Opening extends Look {
  readonly id: string;
  /** Only what a running kernel holds may bring code of its own. */
  readonly isLive: boolean;
  readonly isReadOnly: boolean;
  /** In an exported page, where the panel's files are out of reach and outputs come as HTML. */
  readonly isExported?: boolean;
  /** The person lets this notebook's outputs use the network. */
  readonly isOnline?: boolean;
}

export type ToFrame = ToView | Look & { readonly type: "look" };

/** What only the panel can do. */
export type Wish =
  | { readonly type: "link"; readonly address: string }
  | { readonly type: "download"; readonly name: string; readonly file: Blob };

/** A frame is not trusted, so the panel checks each field. */
export type FromFrame =
  | FromView
  | Wish
  | { readonly type: "height"; readonly height: number }
  /** The person has used it, so it may hold what the kernel does not: a scroll position, or half a word. */
  | { readonly type: "touched" }
  | { readonly type: "refused"; readonly address: string }
  /** The widget cannot be drawn, for want of this module or for this reason. */
  | { readonly type: "failed"; readonly module?: string; readonly reason?: string };
