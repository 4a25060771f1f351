export const CONNECTION_HEADER = 'mcp-session-id'
export const REVISION_HEADER = 'mcp-protocol-version'
/** The folder that a stdio relay runs in, percent-encoded. */
export const CWD_HEADER = 'swarmdeck-cwd'
/** A stdio relay's own connection, for the revisions of MCP that have none. */
export const RELAY_HEADER = 'swarmdeck-relay'
export const MAX_BODY_BYTES = 32 << 20
