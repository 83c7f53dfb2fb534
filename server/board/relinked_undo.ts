/** A rename of a notebook rewrites its pins, which must not keep their earlier changes from being undone. */
import { versionOf } from "../files/version.ts";
import { type BoardRecord, contentBefore, type FileRecord, recordedVersion } from "./history.ts";
import { isSame } from "./item_list.ts";
import { parseNote, rewriteNote } from "./note_file.ts";
import { patchesOf } from "./file_patches.ts";
import { isPinned, relinked } from "./pins.ts";

/** What the file held when a change had been made, by going back through the `later` entries, newest first. */
function contentAfter(file: FileRecord, now: Uint8Array, later: readonly BoardRecord[]): Uint8Array | undefined {
  let bytes: Uint8Array | undefined = now;
  for (const step of later.flatMap(({ files }) => files.filter(({ path }) => path === file.path))) {
    if (recordedVersion(bytes) !== step.after) return undefined;
    bytes = contentBefore(step, bytes);
  }
  return bytes && versionOf(bytes) === file.after ? bytes : undefined;
}

/** The change to a note as it would be with the notebook at its present path, if nothing else has changed since. */
export function atPresentPath(file: FileRecord, now: Uint8Array, later: readonly BoardRecord[]): FileRecord {
  const then = contentAfter(file, now, later);
  const [left, present] = [then, now].map((bytes) => then && parseNote(bytes!, file.path));
  if (!left || !present || !isPinned(left) || !isPinned(present)) return file;
  const { notebook } = present.source;
  if (!isSame({ ...left, ...relinked(left, notebook), version: "" }, { ...present, version: "" })) return file;
  let before = contentBefore(file, then);
  const old = before && parseNote(before, file.path);
  if (old && isPinned(old) && old.source.notebook === left.source.notebook) {
    before = rewriteNote(before!, old, relinked(old, notebook));
  }
  return { ...file, before: recordedVersion(before), after: versionOf(now), patches: patchesOf(before, now) };
}
