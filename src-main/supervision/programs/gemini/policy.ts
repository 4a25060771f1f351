import { stringify } from 'smol-toml'
import type { Brief } from '../launcher'

const EDIT_TOOLS = ['replace', 'write_file']
/** The lowest priority, so that a rule of the user's own comes first. Plan mode stays read-only. */
const SCOPE = { priority: 0, modes: ['default', 'autoEdit'] }

/** What Gemini may do without asking, for its policy engine. `server` is its name for Swarmdeck. */
export function policyOf({ tools, unlistedTools = [], allowedCommands }: Brief, server: string): string {
  // Gemini cannot call a tool that is not listed, and warns of a rule for one.
  const listed = tools.allowed.filter((name) => !unlistedTools.includes(name))
  const allowed = [
    { toolName: EDIT_TOOLS },
    ...listed.map((toolName) => ({ toolName: `mcp_${server}_${toolName}` })),
    ...allowedCommands.map((commandPrefix) => ({ toolName: 'run_shell_command', commandPrefix })),
  ]
  // Gemini's own check keeps edits inside the worktree, and asks before one changes its settings.
  const checker = { type: 'in-process', name: 'allowed-path', required_context: ['environment'] }
  return stringify({
    rule: allowed.map((rule) => ({ ...rule, decision: 'allow', ...SCOPE })),
    safety_checker: EDIT_TOOLS.map((toolName) => ({ toolName, ...SCOPE, checker })),
  })
}
