import { defineText } from "./text.ts";

/** The words of the kit's own elements. */
export const words = defineText({
  cancel: ["Cancel", "取消"],
  ok: ["OK", "确定"],
  close: ["Close", "关闭"],
  dismiss: ["Dismiss", "关闭提示"],
  details: ["Details", "详情"],
  failed: ["That did not work.", "操作未能完成。"],
});

/** By the code of an ApiError. The server's own message is worded for a model, so it is shown only as detail. */
export const failureWords = defineText({
  offline: ["notebench cannot be reached. Try again once it is back.", "无法连接 notebench，请在恢复后重试。"],
  unauthorized: ["This panel's access token is no longer accepted.", "此面板的访问令牌已失效。"],
  not_found: ["It is no longer there.", "找不到该内容，可能已被移动或删除。"],
  already_exists: ["Something with that name already exists.", "已存在同名的文件或文件夹。"],
  revision_conflict: ["Someone else changed this in the meantime.", "此内容刚刚被其他人修改。"],
  read_only: ["This is read-only, so nothing was changed.", "当前为只读，未作任何更改。"],
});
