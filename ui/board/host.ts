import type { BoardSettings, Note, NoteSource } from "../../server/common/board/types.ts";

export interface ModelChoice {
  readonly provider: string;
  readonly model: string;
  /** Shown in place of the two ids. */
  readonly label?: string;
}

export interface Distilled {
  readonly title: string;
  readonly tags: readonly string[];
  readonly body: string;
}

/**
 * What an application with conversations adds to the board. Without one, the controls that need it are absent.
 * The message of whatever these throw is shown to the person.
 */
export interface BoardHost {
  /** For a note whose source has a `sessionId`. */
  openConversation(source: NoteSource): unknown;
  /** The selected notes, in the order in which they were selected. */
  sendToComposer(notes: readonly Note[]): unknown;
  /** The first is the one that distils unless another is chosen. */
  listModels(): Promise<readonly ModelChoice[]>;
  /** Distils a sample with these settings, and saves nothing. */
  testDistil(settings: BoardSettings): Promise<Distilled>;
}
