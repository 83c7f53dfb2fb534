import type { ExecuteReply } from "../../kernels/kernel.ts";
import type { Cell } from "../../common/notebook/cell.ts";
import type { Client } from "../../clients/client.ts";
import type { Run, Step } from "./run.ts";

export interface InputPrompt {
  readonly prompt: string;
  readonly password: boolean;
}

export interface Execution {
  readonly run: Run;
  /** Its collector gets the outputs. */
  readonly step: Step;
  readonly onPrompt: (prompt: InputPrompt) => void;
}

/**
 * Runs cells for a notebook and sees to it that their outputs reach its store. That is more than executing code, and
 * an editor that owns the notebook does it its own way.
 */
export interface Runner {
  /** Resolves once there is a kernel. */
  prepare(client: Client, onProgress: (message: string) => void): Promise<void>;
  runCell(cell: Cell, execution: Execution): Promise<ExecuteReply>;
  runCode(code: string, execution: Execution): Promise<ExecuteReply>;
  answer(text: string): void;
  interrupt(): void;
  /** Resolves once the outputs of a run that has ended are saved, or saving them has failed. */
  flush(run: Run): Promise<void>;
}
