/** Tells from code's text that it may bring about what no reading of it can list. When in doubt, it says that it may. */

export interface HiddenEffects {
  readonly names: boolean;
  readonly modules: boolean;
  readonly files: boolean;
}

const COMMENT_LINE = /^[ \t]*#.*/gm;
const BINDS_ANYTHING =
  /\bimport\s*\*|(?<![.\w])(?:exec\(|(?:globals|locals|vars|dir)\(\))|\buser_ns\b|\bbuiltins|\brun_(?:line_|cell_)?(?:magic|cell)\b|\)\.(?:magic|push)\(|\bload_(?:session|module)\(|\binit_session\(|(?<![.\w])(?:sympy\.|sp\.)?var\(["']/;
const MOVES = /\bchdir\b|^[ \t]*%?(?:cd|pushd|popd)\b(?![ \t]*[=.([])|^[ \t]*%?run[ \t]+[-\w./"']/m;
const ADDS_MODULES =
  /\b(?:pip3?|conda|mamba|micromamba|uv|poetry|pixi|apt|apt-get|micropip|piplite)\b.*\b(?:install|add|sync|main|update)\b|\bsys\.(?:path|modules|meta_path)\b|\baddsitedir\b|\bimport_ipynb\b|\b(?:findspark|pyximport|rootutils|pyrootutils|pyprojroot)\b|\bgit\b.*\bclone\b/;
const FETCHES =
  /\b(?:subprocess|shutil|gdown|kaggle\w*|pooch|wget)\b|(?:\bsystem|\bpopen|\bextract(?:all)?|retrieve|download\w*|\bget_file|\bmount|\bupload|\bsymlink\w*)\(|\bdownload\s*=/;
/** They define no name and make no file. */
const INERT_MAGIC =
  /^(?:\?|[\w.]+\?|%%?(?:aimport|autoreload|autosave|config|env|history|html|HTML|javascript|js|latex|load_ext|ls|lsmagic|markdown|matplotlib|pdb|pinfo2?|pip|precision|pwd|reload_ext|svg|tb|watermark|who|whos|writefile|xmode)\b|!\s*(?:cat|date|df|du|echo|free|grep|head|ls|nvidia-smi|pip3?|pwd|python3? (?:--version|-V)|tail|tree|wc|which)\b[^>;&|]*(?:\|\s*(?:head|tail|grep|wc)[^>;&|]*)?$)/;
const SHELL_MAGIC = /^(?:!|%%?(?:bash|cd|conda|cp|mkdir|mv|rm|script|sh|sx|system)\b)/;
const UNPACKS_CODE = /\b(?:unzip|tar|make|cp|mv|ln|python3?|sh|bash)\s|\.(?:py|sh|whl)\b/;

/** `magics` are those that the scan found in the source. */
export function hiddenEffectsOf(source: string, magics: readonly string[] = []): HiddenEffects {
  const code = source.replace(COMMENT_LINE, "");
  const active = magics.filter((magic) => !INERT_MAGIC.test(magic));
  const isUnknown = active.some((magic) => !SHELL_MAGIC.test(magic));
  const moves = MOVES.test(code);
  return {
    names: isUnknown || BINDS_ANYTHING.test(code),
    modules: moves || ADDS_MODULES.test(code) || active.some((magic) => UNPACKS_CODE.test(magic.replace(/^%%\w+/, ""))),
    files: moves || active.length > 0 || FETCHES.test(code),
  };
}
