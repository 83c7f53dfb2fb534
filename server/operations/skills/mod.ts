import type { ToolSet } from "../../clients/grant.ts";
import boardCommon from "./board_common.md" with { type: "text" };
import actions from "./noteboard_actions.md" with { type: "text" };
import compare from "./noteboard_compare.md" with { type: "text" };
import extract from "./noteboard_extract.md" with { type: "text" };
import organize from "./noteboard_organize.md" with { type: "text" };
import synthesize from "./noteboard_synthesize.md" with { type: "text" };
import notebook from "./notebook.md" with { type: "text" };

export interface Skill {
  readonly name: string;
  /** The tools that it uses. */
  readonly set: ToolSet;
  readonly description: string;
  readonly text: string;
}

export const NOTEBOOK_SKILL: Skill = {
  name: "notebook-workflow",
  set: "notebook",
  description: "How to read, edit and run Jupyter notebooks with the notebench tools",
  text: notebook,
};

function boardSkill(name: string, description: string, steps: string): Skill {
  return { name: `noteboard-${name}`, set: "board", description, text: `${steps}\n${boardCommon}` };
}

export const SKILLS: readonly Skill[] = [
  NOTEBOOK_SKILL,
  boardSkill("extract", "Filter a conversation, file or notebook into notes that name their source", extract),
  boardSkill("organize", "Tag, colour or order the notes on a canvas", organize),
  boardSkill("compare", "Weigh the options in some notes, or find where they disagree", compare),
  boardSkill("actions", "Turn the ideas in some notes into steps", actions),
  boardSkill("synthesize", "Merge overlapping notes into new ones that record what they came from", synthesize),
];
