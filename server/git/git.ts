/** Calls the user's own git, for what it has stored. */
import { Failure } from "../common/failure.ts";

/**
 * A clone can bring along a folder that looks like a bare repository, with settings that name programs. git is told not
 * to take one for a repository, and in case it is too old for that, to start no monitor and to fetch nothing.
 */
const GUARDS = ["-c", "safe.bareRepository=explicit", "-c", "core.fsmonitor=false"];
const GUARD_ENV = { GIT_ALLOW_PROTOCOL: "none", GIT_OPTIONAL_LOCKS: "0" };

export const DRIVER = "notebench";
export const STRIP_FILTERS = [DRIVER, "nbstripout"];

const decoder = new TextDecoder();

export class Git {
  readonly #folder: string;
  readonly #env: Record<string, string>;

  constructor(folder: string, env: Record<string, string> = Deno.env.toObject()) {
    this.#folder = folder;
    this.#env = { ...env, ...GUARD_ENV };
  }

  /** Gives the outcome whatever the exit status. */
  async attempt(args: readonly string[], input?: string): Promise<Deno.CommandOutput> {
    let child: Deno.ChildProcess;
    try {
      child = new Deno.Command("git", {
        args: ["-C", this.#folder, ...GUARDS, ...args],
        env: this.#env,
        clearEnv: true,
        stdin: input === undefined ? "null" : "piped",
        stdout: "piped",
        stderr: "piped",
      }).spawn();
    } catch (cause) {
      if (!(cause instanceof Deno.errors.NotFound)) throw cause;
      const forPerson = { en: "git is not installed.", zh: "未安装 git。" };
      throw new Failure("not_found", "There is no git on PATH. Install it, and try again.", { cause, forPerson });
    }
    const fed = input === undefined ? undefined : new Blob([input]).stream().pipeTo(child.stdin);
    return (await Promise.all([child.output(), fed]))[0];
  }

  async bytes(args: readonly string[], input?: string): Promise<Uint8Array> {
    const { success, stdout, stderr } = await this.attempt(args, input);
    if (success) return stdout;
    const quote = decoder.decode(stderr).trim().replace(/^fatal: /, "");
    throw new Failure("io_error", `git says: ${quote}. Mend that and try again.`, {
      forPerson: { en: "git could not do that.", zh: "git 无法完成此操作。", quote },
    });
  }

  async line(...args: string[]): Promise<string> {
    return decoder.decode(await this.bytes(args)).replace(/\r?\n$/, "");
  }

  /** For a command that was given `-z`. */
  async fields(args: readonly string[], input?: string): Promise<string[]> {
    return decoder.decode(await this.bytes(args, input)).split("\0").slice(0, -1);
  }

  /** The id of the commit that a revision names. */
  async commit(revision: string): Promise<string> {
    const found = revision.startsWith("-")
      ? undefined
      : await this.attempt(["rev-parse", "--verify", "--quiet", `${revision}^{commit}`]);
    if (found?.success) return decoder.decode(found.stdout).trim();
    const quote = found && decoder.decode(found.stderr).trim().replace(/^(fatal|error): /, "");
    const message = `git finds no revision ${JSON.stringify(revision)}${quote ? `: ${quote}` : ""}.`;
    throw new Failure("not_found", `${message} Name a commit, branch or tag, or another .ipynb file.`, {
      forPerson: { en: "git finds no such revision here.", zh: "git 在此找不到该版本。", quote: quote || revision },
    });
  }

  /** A file as a commit stores it, through no filter, since that is a program to run. Undefined if it lacks the file. */
  async stored(commit: string, name: string): Promise<Uint8Array | undefined> {
    const listed = await this.fields(["--literal-pathspecs", "ls-tree", "-z", commit, "--", name]);
    return listed.length > 0 ? await this.bytes(["cat-file", "blob", listed[0].split(/\s/)[2]]) : undefined;
  }

  /** The base, ours and theirs of a file that is in conflict. Any may be missing, and all are outside a repository. */
  unmerged(name: string): Promise<(Uint8Array | undefined)[]> {
    return Promise.all([1, 2, 3].map((stage) => this.#blob(`:${stage}:./${name}`)));
  }

  /** A file as the merge in progress left it. Only git's default strategy, since 2.34, keeps that. */
  asLeft(name: string): Promise<Uint8Array | undefined> {
    return this.#blob(`AUTO_MERGE:./${name}`);
  }

  async #blob(name: string): Promise<Uint8Array | undefined> {
    // GitHub Desktop leaves conflicts, and puts no git on PATH. The file's own markers then have to do.
    const outcome = await this.attempt(["cat-file", "blob", name]).catch((error) => {
      if (!(error instanceof Failure)) throw error;
    });
    return outcome && outcome.success ? outcome.stdout : undefined;
  }

  /** The filter that each of these files goes through on its way into a commit. */
  async filtersOf(names: readonly string[]): Promise<(string | undefined)[]> {
    const input = names.map((name) => `${name}\0`).join("");
    const fields = await this.fields(["check-attr", "-z", "--stdin", "filter"], input);
    return names.map((_, at) => fields[3 * at + 2]).map((value) =>
      /^un(specified|set)$/.test(value) ? undefined : value
    );
  }
}
