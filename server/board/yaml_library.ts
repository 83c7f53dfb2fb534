/** Bundled apart from the rest, since no start should wait for `yaml`. */
export { Document, isCollection, isMap, isNode, isScalar, isSeq, Pair, parseDocument, visit, YAMLMap } from "yaml";
