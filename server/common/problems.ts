/** What a notebook's source shows will break in a run from the top. Only types. */

export interface CellPlace {
  readonly id: string;
  readonly index: number;
}

export type Fault =
  /** `definedIn` is the first cell below that defines it, and `via` the notebook's function that uses it. */
  | { readonly kind: "name"; readonly name: string; readonly definedIn?: CellPlace; readonly via?: string }
  | { readonly kind: "import"; readonly name: string }
  /** `nearby` is the path of a file with the same name in a neighbouring folder. */
  | { readonly kind: "file"; readonly name: string; readonly nearby?: string }
  /** The cell's stored count is no higher than that of the cell `above`. */
  | { readonly kind: "order"; readonly count: number; readonly above: CellPlace & { readonly count: number } };

export type Problem = Fault & { readonly cell: CellPlace };

export interface Preflight {
  /** From the top down. Each name, module and file comes once. */
  readonly problems: readonly Problem[];
  /** The interpreter in which imports were looked for. */
  readonly python?: string;
}
