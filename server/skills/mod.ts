import notebook from "./notebook.md" with { type: "text" };

export interface Skill {
  readonly name: string;
  readonly description: string;
  readonly text: string;
}

export const NOTEBOOK_SKILL: Skill = {
  name: "notebook-workflow",
  description: "How to read, edit and run Jupyter notebooks with the notebench tools",
  text: notebook,
};

export const SKILLS: readonly Skill[] = [NOTEBOOK_SKILL];
