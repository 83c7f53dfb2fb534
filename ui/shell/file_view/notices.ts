import { html, nothing } from "lit";
import { TriangleAlert } from "lucide";
import { fileKindOf } from "../../../server/common/file_kind.ts";
import { formatSize } from "../../../server/common/quantities.ts";
import type { Language } from "../../kit/context.ts";
import { codeOf } from "../../kit/error_code.ts";
import { icon } from "../../kit/icon.ts";
import { describeError } from "../../kit/toast.ts";
import { viewText } from "./text.ts";

export function notice(words: string, action?: { label: string; run: () => unknown }): unknown {
  return html`
    <div class="notice" role="status">
      ${icon(TriangleAlert, 14)}<span>${words}</span>
      ${action ? html`<button @click=${action.run}>${action.label}</button>` : nothing}
    </div>
  `;
}

/** How what is shown falls short of the file. */
export function readingNotices(language: Language, read?: { bytesRead?: number; isNotUtf8?: boolean }): unknown[] {
  const { partOnly, notUtf8 } = viewText(language);
  return [read?.bytesRead && partOnly(formatSize(read.bytesRead)), read?.isNotUtf8 && notUtf8]
    .flatMap((words) => words ? [notice(words)] : []);
}

export function whyNotShown(language: Language, path: string, error: unknown): string {
  const text = viewText(language);
  const reasons: Record<string, string | undefined> = {
    not_found: text.gone,
    too_large: text.tooLarge,
    read_only: text.notShared,
    invalid_file: fileKindOf(path) === "parquet" ? text.notParquet : text.notText,
  };
  return reasons[codeOf(error) ?? ""] ?? describeError(error, language).message;
}
