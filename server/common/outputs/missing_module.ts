import type { Output } from "../notebook/format.ts";

/** Well-known modules whose package has another name. Installing the module's name would fail, or fetch a stranger's. */
const PACKAGES = new Map(Object.entries({
  attr: "attrs",
  Bio: "biopython",
  bs4: "beautifulsoup4",
  cairo: "pycairo",
  community: "python-louvain",
  Crypto: "pycryptodome",
  cv2: "opencv-python",
  dateutil: "python-dateutil",
  docx: "python-docx",
  dotenv: "python-dotenv",
  faiss: "faiss-cpu",
  fitz: "pymupdf",
  gi: "PyGObject",
  git: "GitPython",
  github: "PyGithub",
  "google.auth": "google-auth",
  "google.genai": "google-genai",
  "google.protobuf": "protobuf",
  googleapiclient: "google-api-python-client",
  imblearn: "imbalanced-learn",
  jose: "python-jose",
  jwt: "PyJWT",
  magic: "python-magic",
  mpl_toolkits: "matplotlib",
  MySQLdb: "mysqlclient",
  OpenGL: "PyOpenGL",
  OpenSSL: "pyOpenSSL",
  osgeo: "GDAL",
  PIL: "pillow",
  pkg_resources: "setuptools",
  pptx: "python-pptx",
  psycopg2: "psycopg2-binary",
  pylab: "matplotlib",
  pywt: "PyWavelets",
  serial: "pyserial",
  skimage: "scikit-image",
  sklearn: "scikit-learn",
  skopt: "scikit-optimize",
  slugify: "python-slugify",
  umap: "umap-learn",
  usb: "pyusb",
  whisper: "openai-whisper",
  win32api: "pywin32",
  win32com: "pywin32",
  wx: "wxPython",
  yaml: "PyYAML",
  zmq: "pyzmq",
}));

/** Python's own modules that a build may lack, and names that many packages share. */
const HAS_NO_PACKAGE = /^(_.*|tkinter|distutils|imp|fcntl|pwd|resource|termios|curses|winreg|google|azure|src|utils)$/;

export interface MissingPackage {
  readonly module: string;
  readonly name: string;
  /** The name is only the module's own, as it is for most packages. */
  readonly isGuess: boolean;
}

/** Nothing for a part of a package that is installed, which no install would add. */
export function packageFor(module: string): MissingPackage | undefined {
  const known = PACKAGES.get(module);
  if (known) return { module, name: known, isGuess: false };
  return module.includes(".") || HAS_NO_PACKAGE.test(module) ? undefined : { module, name: module, isGuess: true };
}

/** The package whose absence ended a cell. */
export function missingPackage(outputs: readonly Output[]): MissingPackage | undefined {
  const error = outputs.findLast((output) => output.output_type === "error");
  if (error?.ename !== "ModuleNotFoundError" || typeof error.evalue !== "string") return undefined;
  const module = /^No module named '([\w.]{1,100})'$/.exec(error.evalue)?.[1];
  return module === undefined ? undefined : packageFor(module);
}

export function installHint(outputs: readonly Output[]): string | undefined {
  const missing = missingPackage(outputs);
  if (!missing) return undefined;
  const { module, name, isGuess } = missing;
  const which = isGuess
    ? `Unless ${module} is your own code, its package is probably ${name}`
    : `${module} is in the package ${name}`;
  return `${which}. \`%pip install ${name}\` installs it, and a "# /// script" block declares it.`;
}
