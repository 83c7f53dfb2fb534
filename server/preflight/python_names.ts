/** What Python and IPython have without an import or a file. */

const BUILT_INS = new Set(
  `BaseException BaseExceptionGroup Ellipsis Exception ExceptionGroup GeneratorExit KeyboardInterrupt NotImplemented
  StopAsyncIteration StopIteration SystemExit abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable
  chr classmethod compile complex copyright credits delattr dict dir divmod enumerate eval exec exit filter float format
  frozendict frozenset getattr globals hasattr hash help hex id input int isinstance issubclass iter len license list
  locals map max memoryview min next object oct open ord pow print property quit range repr reversed round set setattr
  slice sorted staticmethod str sum super tuple type vars zip In Out display get_ipython`.split(/\s+/),
);
/** Spark's kernels, Databricks and Snakemake define these before the first cell. */
const OF_PLATFORMS = new Set(["dbutils", "displayHTML", "sc", "snakemake", "spark", "sqlContext"]);
const EXCEPTION_OR_HISTORY = /^(?:\w*(?:Error|Warning)|_+|_i*\d*|_[diot]h|_exit_code|__\w+__)$/;

export function isPredefined(name: string): boolean {
  return name !== "__file__" && (BUILT_INS.has(name) || OF_PLATFORMS.has(name) || EXCEPTION_OR_HISTORY.test(name));
}

/** Some builds compile these into the interpreter. The last are supplied by notebench's own kernel. */
const FILELESS_MODULES = new Set(
  `array atexit audioop binascii builtins cmath errno faulthandler fcntl gc grp itertools marshal math mmap msvcrt nt
  ossaudiodev posix pwd pyexpat readline resource select spwd sys syslog termios time unicodedata winreg zlib
  IPython comm ipykernel pip`.split(/\s+/),
);

export function needsNoFile(module: string): boolean {
  return module.startsWith("_") || FILELESS_MODULES.has(module);
}
