import type { ErrorOutput } from "../../server/common/notebook/format.ts";
import { missingPackage } from "../../server/common/outputs/missing_module.ts";
import { defineText } from "../kit/text.ts";

const text = defineText({
  install: [
    (name: string) => `To install it, run %pip install ${name}`,
    (name: string) => `如需安装，请运行 %pip install ${name}`,
  ],
  mayInstall: [
    (name: string) => `If it is not your own code, try %pip install ${name}`,
    (name: string) => `如果它不是你自己的代码，可尝试 %pip install ${name}`,
  ],
});

/** Names the package for a module that was not found. */
export function installHint(error: ErrorOutput, language: Parameters<typeof text>[0]): string | undefined {
  const missing = missingPackage([error]);
  return missing && text(language)[missing.isGuess ? "mayInstall" : "install"](missing.name);
}
