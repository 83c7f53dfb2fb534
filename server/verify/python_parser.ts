/** The parser of the panel's editor. It is bundled apart from the rest, since it is needed only once a cell has failed. */
import { pythonLanguage } from "@codemirror/lang-python";

export const parser: typeof pythonLanguage.parser = pythonLanguage.parser;
