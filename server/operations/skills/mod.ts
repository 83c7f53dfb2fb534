import type { Grant } from "../../clients/grant.ts";
import { toolsWithheldFrom } from "../mod.ts";
import { namesAny } from "../replies/advice.ts";
import boardCommon from "./board_common.md" with { type: "text" };
import actions from "./noteboard_actions.md" with { type: "text" };
import compare from "./noteboard_compare.md" with { type: "text" };
import extract from "./noteboard_extract.md" with { type: "text" };
import organize from "./noteboard_organize.md" with { type: "text" };
import synthesize from "./noteboard_synthesize.md" with { type: "text" };
import { WORKFLOW } from "./workflow.ts";

export interface Skill {
  readonly name: string;
  readonly description: string;
  readonly text: string;
}

function boardSkill(name: string, description: string, steps: string): Skill {
  return { name: `noteboard-${name}`, description, text: `${steps}\n${boardCommon}` };
}

const BOARD_SKILLS: readonly Skill[] = [
  boardSkill("extract", "Filter a conversation, file or notebook into notes that name their source", extract),
  boardSkill("organize", "Tag, colour or order the notes on a canvas", organize),
  boardSkill("compare", "Weigh the options in some notes, or find where they disagree", compare),
  boardSkill("actions", "Turn the ideas in some notes into steps", actions),
  boardSkill("synthesize", "Merge overlapping notes into new ones that record what they came from", synthesize),
];

export function instructionsFor(grant: Grant): string {
  const withheld = toolsWithheldFrom(grant);
  return WORKFLOW.filter((line) => !namesAny(line, withheld)).join("\n").replace(/^- /, "");
}

/** The workflows that can be followed with the tools that this grant is offered now. */
export function skillsFor(grant: Grant): Skill[] {
  const withheld = toolsWithheldFrom(grant);
  const notebook = {
    name: "notebook-workflow",
    description: "How to read, edit and run Jupyter notebooks with the notebench tools",
    text: instructionsFor(grant),
  };
  return [
    ...withheld.has("open_notebook") ? [] : [notebook],
    ...BOARD_SKILLS.filter(({ text }) => !namesAny(text, withheld)),
  ];
}
