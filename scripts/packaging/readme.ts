import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PROJECT } from "../project.ts";

const LINK_TO_FILE = /\[([^\]]*)\]\((?!#|https?:)[^)]*\)/g;

/** A plugin's guide and reference as one page. Links to other pages become text, since a package lacks those. */
export function pluginReadme(plugin: "dsh" | "vscode"): string {
  const pages = ["guide", "reference"].map((part) => readFileSync(join(PROJECT, "docs", part, `${plugin}.md`), "utf8"));
  return pages.join("\n").replace(LINK_TO_FILE, "$1");
}
