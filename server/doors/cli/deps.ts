import { Failure } from "../../common/failure.ts";
import type { CellChange } from "../../common/notebook/changes.ts";
import type { Notebook } from "../../common/notebook/notebook.ts";
import {
  blockOf,
  hasBlock,
  newBlock,
  packageOf,
  readBlock,
  withRequirements,
} from "../../common/notebook/script_block.ts";
import { packageFor } from "../../common/outputs/missing_module.ts";
import { countOf } from "../../common/quantities.ts";
import { describeUnmet, type Needed, neededBy, type NeededPackage } from "../../kernels/dependencies.ts";
import { declaredInterpreter } from "../../kernels/python/built.ts";
import { LiveNotebook } from "../../live/live_notebook.ts";
import { locateNotebook } from "./local_notebook.ts";
import type { SharedOptions } from "./options.ts";

/** An index has no build such as `+cpu` under that name. */
function requirementFor({ name, version, extras = "", asked }: NeededPackage): string {
  return version ? `${name}${extras}==${version.split("+")[0]}` : asked!;
}

function planBlock(content: Notebook, requirements: string[], python: string): CellChange[] {
  const cell = content.cells.find(hasBlock);
  if (cell) {
    return [{ kind: "replace", cell: content.revise(cell, { source: withRequirements(cell.source, requirements) }) }];
  }
  const block = content.newCell("code", newBlock(`>=${python.split(".", 2).join(".")}`, requirements));
  // Quarto and others read front matter only from the first cell.
  return [{ kind: "insert", cell: block, after: content.cells[0]?.type === "raw" ? content.cells[0].id : null }];
}

function problemsIn({ packages, absent, unreadable }: Needed, content: Notebook, declared: Set<string>): string[] {
  const named = new Set([...declared, ...packages.map(({ name }) => packageOf(name))]);
  return [
    ...absent.flatMap((module) => {
      const { name = module, isGuess = true } = packageFor(module) ?? {};
      if (named.has(packageOf(name))) return [];
      return `${module} is imported, but no installed package holds it${isGuess ? "" : `. It is in ${name}`}.`;
    }),
    ...packages.filter(({ isLocal, name }) => isLocal && !declared.has(packageOf(name)))
      .map(({ name }) => `${name} was not installed from an index. Declare it yourself, as "${name} @ URL".`),
    ...unreadable.map((at) =>
      `Cell [${content.indexOf(content.codeCellIds[at])}] is not valid Python, and was passed over.`
    ),
  ];
}

export async function depsCommand(given: string, options: SharedOptions & { write?: boolean }): Promise<number> {
  const { client, path } = locateNotebook(given, options, "deps");
  const notebook = new LiveNotebook(path, client.root);
  const content = await notebook.sync.read();
  const { metadata, language } = content;
  if (language !== "python") {
    throw new Failure("invalid_arguments", `deps reads Python, and ${given} is in ${language}.`);
  }
  const block = blockOf(content);
  const declared = new Set(block === undefined ? [] : (await readBlock(block)).dependencies.map(packageOf));
  // Only a run installs what a notebook declares.
  const scriptBlock = block !== undefined && declaredInterpreter(path, block) ? block : undefined;
  const request = { client, path, metadata, language, scriptBlock };
  const kernel = await notebook.backend.kernels.launch(request, { onProgress: console.error, isPrivate: true });
  let needed: Needed;
  try {
    needed = await neededBy(kernel, content.codeCellIds.map((id) => content.require(id).source));
    console.error(`On ${kernel.description}:`);
    const unmet = block && await describeUnmet(kernel, block);
    if (unmet) console.error(unmet);
  } finally {
    await kernel.shutdown();
  }
  for (const one of needed.packages) console.log(`${requirementFor(one)}${one.version ? "" : "  # not installed"}`);
  const problems = problemsIn(needed, content, declared);
  for (const problem of problems) console.error(problem);
  const fresh = needed.packages.filter(({ name, isLocal }) => !isLocal && !declared.has(packageOf(name)));
  if (options.write && (fresh.length > 0 || block === undefined)) {
    const action = { who: client.name, what: "edit" };
    await notebook.sync.change(action, (now) => planBlock(now, fresh.map(requirementFor), needed.python));
    console.error(`Recorded ${countOf(fresh.length, "package")} in ${given}.`);
  } else if (options.write) console.error(`${given} has nothing more to record, and was left alone.`);
  else if (block !== undefined && fresh.length > 0) {
    console.error(`Not declared: ${fresh.map(({ name }) => name).join(", ")}. --write adds them.`);
  }
  return problems.length > 0 ? 1 : 0;
}
