/// <reference lib="dom" />
import { base64Of } from "../kit/base64.ts";
import { showError, toast } from "../kit/toast.ts";
import { underFreeName } from "./action_steps.ts";
import type { Desk } from "./desk.ts";
import { nameOf, NOTEBOOK_ENDING } from "./paths.ts";
import { fileText } from "./text.ts";

/** In base64 this just fits the 64 MB that a request may hold. */
const MAX_MEGABYTES = 45;

async function uploadOne(desk: Desk, file: File, folder: string): Promise<string | undefined> {
  const text = fileText(desk.context.language);
  if (file.size > MAX_MEGABYTES * 1e6) {
    return void toast(desk, text.tooLarge(file.name, MAX_MEGABYTES), { kind: "error" });
  }
  const dismiss = toast(desk, text.uploading(file.name));
  try {
    const base64 = await base64Of(file);
    const send = (path: string) => desk.context.api.call("upload_file", { path, base64 });
    const path = await underFreeName(folder, file.name, send);
    if (nameOf(path) !== file.name) toast(desk, text.uploadedAs(file.name, nameOf(path)), { kind: "warning" });
    return path;
  } catch (error) {
    showError(desk, error, text.failedTo(file.name));
  } finally {
    dismiss();
  }
}

/** Never overwrites: a name that is taken gets a number. A lone notebook is opened. */
export async function uploadFiles(desk: Desk, files: readonly File[], folder = desk.folder): Promise<void> {
  const text = fileText(desk.context.language);
  const paths: string[] = [];
  for (const file of files) {
    const path = await uploadOne(desk, file, folder);
    if (path) paths.push(path);
  }
  if (paths.length === 0) return;
  desk.refreshFiles();
  const done = paths.length === 1 ? text.uploaded(nameOf(paths[0])) : text.uploadedMany(paths.length);
  toast(desk, done, { kind: "success" });
  if (paths.length === 1 && NOTEBOOK_ENDING.test(paths[0])) await desk.open(paths[0]);
}

export function chooseAndUpload(desk: Desk): void {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.addEventListener("change", () => uploadFiles(desk, [...input.files!]));
  input.click();
}
