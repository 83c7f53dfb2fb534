/** Bundled apart from the rest, since `yaml` needs Node's module loader, which no start should wait for. */
export { Document, isCollection, isMap, isNode, isScalar, isSeq, Pair, parseDocument, visit, YAMLMap } from "yaml";
