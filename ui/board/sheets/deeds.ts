import type { Language } from "../../kit/context.ts";

const VERBS: Readonly<Record<string, string>> = {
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
  removed: "移除了",
  saved: "另存了",
  took: "移出了",
};
const UNITS: Readonly<Record<string, string>> = { note: "张便签", object: "个对象", edge: "条连线" };
const DEED = /^(\w+) (?:(".*")|([\d,]+) (note|object|edge)s?|(?:the canvas )?(.+?))(?: (?:on|off|as) (.+))?$/;

/** History is written in English, for the agent. A phrase of another form is shown as it is. */
export function deedIn(language: Language, what: string): string {
  const [, verb = "", title, count, unit, canvas, place] = DEED.exec(what) ?? [];
  if (language === "en" || !Object.hasOwn(VERBS, verb)) return what;
  const object = title ?? (count ? `${count} ${UNITS[unit]}` : `画布 ${canvas}`);
  return `${VERBS[verb]} ${object}${place ? `（${place}）` : ""}`;
}
