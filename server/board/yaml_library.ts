/** Bundled apart from the rest, since `yaml` needs Node's module loader, which no start should wait for. */
export * from "yaml";
