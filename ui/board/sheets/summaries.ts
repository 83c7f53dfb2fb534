import type { ChangeSummary, HistoryEntry } from "../../../server/common/board/types.ts";
import type { Language } from "../../kit/context.ts";

const VERBS: Readonly<Record<ChangeSummary["verb"], string>> = {
  added: "添加了",
  aligned: "对齐了",
  changed: "修改了",
  created: "新建了",
  deleted: "删除了",
  distributed: "均匀分布了",
  edited: "编辑了",
  moved: "移动了",
  ordered: "排列了",
  pinned: "钉选了",
  put: "放入了",
  rearranged: "重排了",
  refreshed: "刷新了",
  relinked: "重新关联了",
  removed: "移除了",
  saved: "另存为",
  took: "移出了",
};
const UNITS = { note: "张便签", object: "个对象", edge: "条连线" };

/** The host words an entry in English, for the agent. */
export function summaryIn(language: Language, { what, deed: summary }: Pick<HistoryEntry, "what" | "deed">): string {
  if (language === "en" || !summary) return what;
  const { verb, object, canvas } = summary;
  const named = "title" in object
    ? `“${object.title}”`
    : "count" in object
    ? ` ${object.count} ${UNITS[object.unit]}`
    : `画布“${object.canvas}”`;
  if (verb === "saved") return `将${named}${VERBS.saved}“${canvas}”`;
  return `${canvas ? `在“${canvas}”上` : ""}${VERBS[verb]}${named}`;
}
