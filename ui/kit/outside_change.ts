/// <reference lib="dom" />
/** Puts a new text into an editor as small changes, so that the caret stays with the words that it was at. */
import type { EditorState, TransactionSpec } from "@codemirror/state";
import { diffWordsWithSpace } from "diff";
import { noChange } from "lit";
import { Directive, directive, type ElementPart } from "lit/directive.js";
import { diffIndices } from "node-diff3";

const DIFF_PATIENCE_MS = 30;

/** Offsets are in the old text. */
interface TextChange {
  readonly from: number;
  readonly to: number;
  readonly insert: string;
}

/** For CodeMirror. The caller adds its annotations, such as one that keeps the change out of the undo history. */
export function outsideChange({ doc, selection: { main } }: EditorState, text: string): TransactionSpec | undefined {
  const changes = changesBetween(doc.toString(), text);
  if (changes.length === 0) return undefined;
  return { changes, selection: { anchor: mapOffset(changes, main.anchor), head: mapOffset(changes, main.head) } };
}

class FieldText extends Directive {
  render(_text: string): unknown {
    return noChange;
  }

  override update({ element }: ElementPart, [text]: [string]): unknown {
    const field = element as HTMLTextAreaElement;
    const { value, selectionStart, selectionEnd, selectionDirection, scrollTop } = field;
    if (value === text) return noChange;
    field.value = text;
    // In Safari, selecting in a field would take the focus.
    if (!value || (field.getRootNode() as ShadowRoot).activeElement !== field) return noChange;
    const changes = changesBetween(value, field.value);
    field.setSelectionRange(mapOffset(changes, selectionStart), mapOffset(changes, selectionEnd), selectionDirection);
    field.scrollTop = scrollTop;
    return noChange;
  }
}

/** For a text field, in place of `.value`: `<textarea ${fieldText(text)}>`. */
export const fieldText = directive(FieldText);

/** By lines first, so that a word of the caret's line is not matched with its like in a new one. */
export function changesBetween(before: string, after: string): TextChange[] {
  if (before === after) return [];
  const old = before.split("\n");
  const starts = [0];
  for (const line of old) starts.push(starts.at(-1)! + line.length + 1);
  return diffIndices(old, after.split("\n")).flatMap(({ buffer1: [first, count], buffer2Content: lines }) => {
    const [from, to, insert] = [starts[first], starts[first + count], lines.join("\n")];
    if (count > 0 && lines.length > 0) return changedWords(from, before.slice(from, to - 1), insert);
    // Whole lines come and go with their line break, which for the last line is the one before it.
    return to > before.length
      ? { from: from - 1, to: to - 1, insert: count > 0 ? "" : `\n${insert}` }
      : { from, to, insert: count > 0 ? "" : `${insert}\n` };
  });
}

function changedWords(from: number, old: string, fresh: string): TextChange[] {
  const parts = diffWordsWithSpace(old, fresh, { timeout: DIFF_PATIENCE_MS });
  if (!parts) return [{ from, to: from + old.length, insert: fresh }];
  const changes: TextChange[] = [];
  let at = from;
  for (const { added, removed, value } of parts) {
    if (added) changes.push({ from: changes.at(-1)?.to === at ? changes.pop()!.from : at, to: at, insert: value });
    else at += value.length;
    if (removed) changes.push({ from: at - value.length, to: at, insert: "" });
  }
  return changes;
}

/** An offset in replaced text goes to the end of what replaces it. Of what is added there, only whole lines push it on. */
export function mapOffset(changes: readonly TextChange[], offset: number): number {
  return changes
    .filter(({ from, to, insert }) => from < offset || (to === offset && insert.endsWith("\n")))
    .reduce((mapped, { from, to, insert }) => mapped + insert.length - (Math.min(to, offset) - from), offset);
}
