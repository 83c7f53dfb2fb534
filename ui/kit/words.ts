import { defineText } from "./text.ts";

/** The words of the kit's own elements. */
export const words = defineText({
  cancel: ["Cancel", "取消"],
  ok: ["OK", "确定"],
  close: ["Close", "关闭"],
  dismiss: ["Dismiss", "关闭提示"],
  details: ["Details", "详情"],
  justNow: ["now", "刚刚"],
  noContact: ["No contact", "无法连接"],
  failed: ["That did not work.", "操作未能完成。"],
});

/** By the code of an ApiError. These serve where the host has no more exact words for a person. */
export const failureWords = defineText({
  offline: ["notebench cannot be reached. Try again once it is back.", "无法连接 notebench，请在恢复后重试。"],
  unauthorized: ["This panel's access token is no longer accepted.", "此面板的访问令牌已失效。"],
  not_found: ["It is no longer there.", "找不到该内容，可能已被移动或删除。"],
  already_exists: ["Something with that name already exists.", "已存在同名的文件或文件夹。"],
  revision_conflict: ["Someone else changed this in the meantime.", "此内容刚刚被其他人修改。"],
  host_unavailable: ["notebench stopped before it could answer.", "notebench 在响应前已停止。"],
  internal_error: ["notebench met a fault of its own.", "notebench 发生内部错误。"],
  invalid_file: ["One of the board's files cannot be read.", "看板的某个文件无法读取。"],
  invalid_notebook: ["The file is not a notebook that can be read.", "该文件不是可读取的笔记本。"],
  io_error: ["The disk reported an error.", "读写磁盘时出错。"],
  kernel_died: ["The kernel stopped unexpectedly.", "内核意外退出。"],
  kernel_unavailable: ["The kernel could not be started.", "无法启动内核。"],
  locked: ["Another program is using the file. Try again.", "其他程序正在使用该文件，请重试。"],
  outside_root: ["That is outside the folder that notebench serves.", "该位置不在 notebench 的根文件夹内。"],
  permission_denied: ["The system denied permission.", "系统拒绝了访问。"],
  save_failed: ["The notebook could not be saved.", "无法保存笔记本。"],
  server_error: ["The Jupyter Server reported an error.", "Jupyter 服务器报告了错误。"],
  server_refused: ["The server did not accept the token or password.", "服务器不接受该令牌或密码。"],
  server_unreachable: ["The server cannot be reached.", "无法连接该服务器。"],
  too_large: ["It is too large.", "内容过大。"],
  read_only: ["This is read-only, so nothing was changed.", "当前为只读，未作任何更改。"],
});
