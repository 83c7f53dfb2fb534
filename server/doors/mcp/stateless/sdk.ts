/** The build sets a module apart only if it is imported dynamically, in one place. */
export const sdk = await import("./mcp_server_library.ts");
