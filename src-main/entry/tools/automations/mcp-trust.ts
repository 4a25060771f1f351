import { z } from 'zod'
import type { McpServers } from '../../../supervision/launching/mcp-servers'
import { defineTool, type Tool } from '../tool'

/** A JSON-RPC method that only asks: trust is the operator's to give. */
export function mcpTrustMethod(servers: McpServers): Tool {
  return defineTool({
    name: 'workspace/mcp/trust',
    description: "Whether the operator trusts a server of the workspace's .mcp.json as it is now.",
    toolset: 'swarm',
    unrestricted: true,
    effect: 'reads',
    input: z.strictObject({ server: z.string().describe('Its name in .mcp.json.') }),
    summarize: ({ server }) => server,
    run: ({ server }) => ({
      data: servers.trusted().has(server)
        ? { accepted: true }
        : { accepted: false, reasonCode: 'workspace_mcp_trust_unavailable' },
    }),
  })
}
