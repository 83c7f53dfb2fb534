import { isRecord } from "../common/is_record.ts";
import type { Output } from "../common/notebook/format.ts";
import { displayIdOf, OutputCollector } from "../common/notebook/output_collector.ts";
import { WidgetCapture } from "../common/notebook/widget_capture.ts";
import { WIDGET } from "../common/outputs/mime.ts";
import { terminalText } from "../common/outputs/terminal_text.ts";
import type { KernelMessage } from "../kernels/kernel.ts";
import { isPaged } from "../kernels/pager.ts";

const showsWidget = ({ data }: KernelMessage["content"]): boolean => isRecord(data) && WIDGET in data;

/**
 * What a cell put out, in each form that a program might have saved it in. notebench shows in the cell what an Output
 * widget captures, and keeps a widget's text at its current value; Jupyter does neither. Help such as `len?` is an
 * output in notebench and JupyterLab, and none in nbclient.
 */
export class FreshOutputs {
  /** Whether a later cell could change what it shows, through a display id or a widget. */
  isUpdatable = false;
  readonly #ours = new OutputCollector();
  readonly #jupyters = new OutputCollector();
  readonly #help = new OutputCollector();
  readonly #capture = new WidgetCapture();
  /** Ours before a later cell changed a widget. */
  #earlier?: Output[];
  #usesWidgets = false;

  /** Gives the id of the Output widget that captured the message, if one did. */
  apply(message: KernelMessage): unknown {
    const { type, content } = message;
    if (type === "comm_msg") return void this.#capture.follow(content);
    const { widget } = this.#capture;
    const isUpdate = type === "update_display_data";
    this.isUpdatable ||= displayIdOf(content) !== undefined || showsWidget(content);
    this.#usesWidgets ||= widget !== undefined || showsWidget(content);
    this.#ours.apply(message);
    if (isPaged(message)) this.#help.apply(message);
    else if (isUpdate ? !showsWidget(content) : widget === undefined) this.#jupyters.apply(message);
    return widget;
  }

  /** For a message of a later cell. */
  updateDisplay(content: KernelMessage["content"]): void {
    if (showsWidget(content)) this.#earlier ??= this.#ours.outputs();
    else this.#jupyters.updateDisplay(content);
    if (this.#ours.updateDisplay(content) && !showsWidget(content)) this.#earlier = undefined;
  }

  /** The first line of the cell that a traceback names. None for a syntax error, which keeps all lines from running. */
  get failedLine(): number | undefined {
    const error = this.#ours.outputs().find((output) => output.output_type === "error");
    if (!error || /^(?:Syntax|Indentation|Tab)Error$/.test(error.ename)) return undefined;
    const frame = new RegExp(String.raw`^Cell In ?\[${this.#ours.executionCount}\], line (\d+)`, "gm");
    const lines = [...terminalText(error.traceback.join("\n")).matchAll(frame)].map(([, line]) => Number(line));
    return lines.length > 0 ? Math.min(...lines) : undefined;
  }

  /** As notebench would save them. */
  outputs(): Output[] {
    return this.#ours.outputs();
  }

  /** Those with about as many outputs as were stored come first, since a diff against them says the most. */
  forms(stored: readonly Output[]): Output[][] {
    const [ours, help] = [this.#ours.outputs(), this.#help.outputs()];
    if (!this.#usesWidgets && help.length === 0) return [ours];
    const jupyters = this.#jupyters.outputs();
    const distance = ({ length }: Output[]): number => Math.abs(length - stored.length);
    return [ours, this.#earlier, jupyters, help.length > 0 && [...jupyters, ...help]].filter(Array.isArray)
      .sort((a, b) => distance(a) - distance(b));
  }
}
