export const CONNECTION_HEADER = 'mcp-session-id'
export const REVISION_HEADER = 'mcp-protocol-version'
/** The folder that a stdio relay runs in, percent-encoded. */
export const CWD_HEADER = 'swarmdeck-cwd'
export const MAX_BODY_BYTES = 32 << 20
