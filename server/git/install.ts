/** Sets and removes one repository's drivers. All of it lies in `.git`, so none of it is committed or cloned. */
import { resolve } from "node:path";
import { encode } from "../common/bytes.ts";
import { Failure } from "../common/failure.ts";
import { createOrReplaceFile } from "../files/atomic.ts";
import { ifExists } from "../files/stat.ts";
import { DRIVER, Git, STRIP_FILTERS } from "./git.ts";

const DIFF_AND_MERGE = `*.ipynb diff=${DRIVER} merge=${DRIVER}`;
const STRIP = `*.ipynb filter=${DRIVER}`;

/** git runs a driver through `sh` on every system. */
const quoted = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;

export class Drivers {
  readonly top: string;
  readonly #git: Git;
  readonly #attributes: string;

  private constructor(top: string, attributes: string) {
    this.top = top;
    this.#git = new Git(top);
    this.#attributes = attributes;
  }

  static async of(folder: string): Promise<Drivers> {
    const top = await new Git(folder).line("rev-parse", "--show-toplevel");
    return new Drivers(top, resolve(top, await new Git(top).line("rev-parse", "--git-path", "info/attributes")));
  }

  #lines(): string[] {
    return ifExists(() => Deno.readTextFileSync(this.#attributes))?.match(/[^\n]*\n|[^\n]+/g) ?? [];
  }

  get strips(): boolean {
    return this.#lines().some((line) => line.trim() === STRIP);
  }

  /** Later lines win, so these come last, and those of another tool count again once they are gone. */
  async #setAttributes(own: readonly string[]): Promise<void> {
    const old = this.#lines();
    const others = old.filter((line) => ![DIFF_AND_MERGE, STRIP].includes(line.trim()));
    if (own.length === 0 && others.length === old.length) return;
    const text = [...others, ...own].map((line) => line.endsWith("\n") ? line : `${line}\n`).join("");
    if (text) await createOrReplaceFile(this.#attributes, [encode(text)]);
    else Deno.removeSync(this.#attributes);
  }

  /** A file has one filter. Taking the place of git-crypt's, for one, would commit its secrets in the clear. */
  async #requireNoOtherFilter(): Promise<void> {
    const listed = await this.#git.fields(["ls-files", "-z", "--cached", "--others", "--", "*.ipynb"]);
    const names = [...listed, "any.ipynb"];
    const filters = await this.#git.filtersOf(names);
    const at = filters.findIndex((filter) => filter !== undefined && !STRIP_FILTERS.includes(filter));
    if (at < 0) return;
    const which = listed[at] === undefined ? "Notebooks go" : `${JSON.stringify(listed[at])} goes`;
    throw new Failure(
      "already_exists",
      `${which} through git's filter "${filters[at]}", which --strip would replace. Install without --strip.`,
    );
  }

  /** `command` starts this program. */
  async install(command: readonly string[], strips: boolean): Promise<void> {
    if (strips) await this.#requireNoOtherFilter();
    const self = `${command.map(quoted).join(" ")} git`;
    const settings = {
      [`diff.${DRIVER}.command`]: `${self} diff-driver ${strips ? "--strip " : ""}--`,
      [`merge.${DRIVER}.name`]: "notebench's merge by cell",
      [`merge.${DRIVER}.driver`]: `${self.replaceAll("%", "%%")} merge-driver -- %O %A %B %P`,
      ...strips && {
        [`filter.${DRIVER}.clean`]: `${self.replaceAll("%", "%%")} strip -- %f`,
        [`filter.${DRIVER}.smudge`]: "cat",
        // Otherwise git commits the outputs whenever the filter fails.
        [`filter.${DRIVER}.required`]: "true",
      },
    };
    for (const [key, value] of Object.entries(settings)) await this.#git.line("config", "--local", key, value);
    await this.#setAttributes(strips ? [DIFF_AND_MERGE, STRIP] : [DIFF_AND_MERGE]);
  }

  async uninstall(): Promise<void> {
    await this.#setAttributes([]);
    const keys = await this.#git.fields(["config", "--local", "--list", "--name-only", "-z"]);
    for (const section of ["diff", "merge", "filter"].map((kind) => `${kind}.${DRIVER}`)) {
      if (!keys.some((key) => key.startsWith(`${section}.`))) continue;
      await this.#git.line("config", "--local", "--remove-section", section);
    }
  }
}
