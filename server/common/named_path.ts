/** Matches a path that names its source, as in `lab://folder/a.ipynb`. */
export const NAMED_PATH = /^([^/\\:]+):\/\//;
