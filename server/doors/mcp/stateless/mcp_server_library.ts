/** Bundled apart from the rest, since only a client of a stateless revision needs the 2.x SDK. */
export {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  createMcpHandler,
  McpServer,
} from "@modelcontextprotocol/server";
export { declaresTasksExtension, InMemoryTaskStore, TasksExtension } from "@modelcontextprotocol/server/ext/tasks";
export { serveStdio } from "@modelcontextprotocol/server/stdio";
