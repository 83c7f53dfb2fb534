/** What a piece of code does to names and values, as kernel/notebench_probe/effects.py tells it. Only types. */

/** A parameter that cannot be given by position starts with `*`. The last node gives the defaults. */
export type FunctionNode = readonly [
  kind: "function",
  name: string,
  parameters: readonly string[],
  role: "function" | "generator" | "method" | "property",
  body: Effects,
  defaults: Effects,
];

/** A label is an argument's keyword, `*` if it is unpacked, or null. */
export type CallNode = readonly [
  kind: "call",
  callee: Effects,
  isDiscarded: boolean,
  labels: readonly (string | null)[],
  ...args: Effects[],
];

/** Each node has effects and a value. Null has no effects, and a value that cannot be changed. */
export type Effects =
  | null
  | readonly ["global" | "local" | "closure", name: string]
  /** `step` binds a loop's variable or the like, and `keep` a local. */
  | readonly ["bind" | "step" | "delete" | "keep", name: string, value: Effects]
  /** Binds a list of constants, a function or the like, which is equal whenever the text is. */
  | readonly ["spell", name: string, value: Effects, text: string]
  | readonly ["constant" | "import" | "star", text: string]
  | readonly ["attribute", name: string, of: Effects]
  /** `target[...] = stored`, where `place` spells the left side. */
  | readonly ["change", target: Effects, stored: Effects, place: string]
  /** `target += operand` */
  | readonly ["update", target: Effects, operand: Effects]
  | readonly ["decorate", decorator: Effects, decorated: Effects]
  /**
   * The nodes run in turn. The value is nothing (`plain`), any of theirs (`either`), something inside one (`part`), or
   * an object that holds them (`new`, `class`). `combine` is `new`, and `compute` an object that shares nothing with
   * them, unless all are immutable.
   */
  | readonly ["plain" | "either" | "part" | "new" | "class" | "combine" | "compute" | "return", ...Effects[]]
  /** One of the nodes runs. A loop's may not run at all. */
  | readonly ["branch" | "loop", ...Effects[]]
  | FunctionNode
  | CallNode
  /** Code that Python has not looked at yet: it may call or change what it reads, and bind the other names. */
  | readonly ["unsure", reads: readonly string[], binds: readonly string[]]
  | readonly ["anything"];
