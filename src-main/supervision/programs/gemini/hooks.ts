import { HOOK_TIMEOUT_S, type HookAccess } from '../hook-access'
import { SERVER_NAME } from '../mcp-config'

/** Our entries under `hooks` in Gemini's settings. AfterModel is not one: it would run for each chunk of an answer. */
export function hookSettings(access: HookAccess): Record<string, object[]> {
  const run = (seconds: number): object => ({
    hooks: [{ type: 'command', name: SERVER_NAME, command: access.command(), timeout: seconds * 1000 }],
  })
  const quick = run(HOOK_TIMEOUT_S.quick)
  return {
    SessionStart: [quick],
    BeforeAgent: [quick],
    // Only this hook gives the arguments of an MCP tool that then asks for permission.
    BeforeTool: [{ matcher: '^(replace|write_file|mcp_.+)$', ...quick }],
    AfterTool: [quick],
    Notification: [quick],
    AfterAgent: [run(HOOK_TIMEOUT_S.held)],
  }
}
