import { joinText, type Output } from "../../common/notebook/format.ts";
import { OutputCollector } from "../../common/notebook/output_collector.ts";
import { WidgetCapture } from "../../common/notebook/widget_capture.ts";
import type { KernelMessage } from "../../kernels/kernel.ts";

const OUTPUT_TYPES = new Set(["stream", "display_data", "execute_result", "error", "clear_output"]);

export function isOutputMessage({ type }: KernelMessage): boolean {
  return OUTPUT_TYPES.has(type);
}

/** With a stream's text in one piece, as ipywidgets has it. */
export function plainOutputs(collector: OutputCollector): Output[] {
  return collector.outputs().map((one) => one.output_type === "stream" ? { ...one, text: joinText(one.text) } : one);
}

/** Collects what Output widgets capture. A kernel leaves that to its front end, which here is the host. */
export class OutputWidgets {
  readonly #collectors = new Map<string, OutputCollector>();
  /** By cause, since ipykernel may serve a comm while a cell that awaits is capturing. */
  readonly #captures = new Map<string | undefined, WidgetCapture>();

  /** Starts a widget off with the content that the kernel has given it. */
  set(id: string, outputs: readonly Output[]): void {
    const collector = new OutputCollector();
    for (const output of outputs) {
      const text = output.output_type === "stream" && { text: joinText(output.text) };
      collector.apply({ type: output.output_type, content: { ...output, ...text } });
    }
    this.#collectors.set(id, collector);
  }

  delete(id: string): void {
    this.#collectors.delete(id);
  }

  outputs(id: string): Output[] {
    const collector = this.#collectors.get(id);
    return collector ? plainOutputs(collector) : [];
  }

  /** Takes a `comm_msg`, which may begin or end a capture. */
  follow({ content, cause }: KernelMessage): void {
    if (!this.#collectors.has(String(content.comm_id))) return;
    const capture = this.#captures.get(cause) ?? new WidgetCapture();
    capture.follow(content);
    if (capture.widget === undefined) this.#captures.delete(cause);
    else this.#captures.set(cause, capture);
  }

  /** A capture ends with the code that began it. */
  endCaptures(cause: string | undefined): void {
    this.#captures.delete(cause);
  }

  /** Gives the message to the widget that is capturing, if one is, and says whether its content has changed. */
  capture(message: KernelMessage): { id: string; hasChanged: boolean } | undefined {
    const id = this.#captures.get(message.cause)?.widget as string;
    const collector = this.#collectors.get(id);
    return collector && { id, hasChanged: collector.apply(message) };
  }

  /** The widgets that showed something under this content's display id. */
  updateDisplay(content: KernelMessage["content"]): string[] {
    return [...this.#collectors].filter(([, collector]) => collector.updateDisplay(content)).map(([id]) => id);
  }
}
