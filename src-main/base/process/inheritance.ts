// What a host must not hand on from whoever started it, and what it must add.
import type { Environment } from './spawn'

/**
 * An agent program sets these for its own children. Another agent that inherits them takes itself for such a child:
 * Claude Code then keeps no transcript, for one. They are listed by name, since users' settings have the same prefixes.
 */
const AGENT_MARKS = [
  'AI_AGENT',
  'CLAUDECODE',
  'CLAUDE_AGENT_SDK_VERSION',
  'CLAUDE_CODE_CHILD_SESSION',
  'CLAUDE_CODE_ENTRYPOINT',
  'CLAUDE_CODE_EXECPATH',
  'CLAUDE_CODE_HOST_SESSION_ID',
  'CLAUDE_CODE_MESSAGING_SOCKET',
  'CLAUDE_CODE_MESSAGING_TOKEN',
  'CLAUDE_CODE_SESSION_ATTENDED',
  'CLAUDE_CODE_SESSION_ID',
  'CLAUDE_CODE_SSE_PORT',
  'CLAUDE_PID',
  'CLAUDE_PROJECT_DIR',
  'CODEX_CI',
  'CODEX_SANDBOX',
  'CODEX_SANDBOX_NETWORK_DISABLED',
  'CODEX_THREAD_ID',
  'GEMINI_CLI',
  'GEMINI_CLI_NO_RELAUNCH',
  'OPENCODE',
  'OPENCODE_PID',
  'OPENCODE_PROCESS_ROLE',
  'OPENCODE_RUN_ID',
]

/** What a launch tells its own agent. */
const LAUNCH_MARKS = ['URL', 'TOKEN', 'AGENT', 'SESSION', 'TASK', 'MCP_CONFIG'].map((name) => `SWARMDECK_${name}`)

const PROXIES = ['http_proxy', 'https_proxy', 'all_proxy'].flatMap((name) => [name, name.toUpperCase()])
const LOOPBACK = ['127.0.0.1', 'localhost']

/** Removes what the agent that started this process left in `env`. */
export function dropAgentMarks(env: Environment): void {
  const token = env.SWARMDECK_TOKEN
  if (token) {
    // A launch's config holds its token too: OpenCode's is a variable, and Gemini CLI's is in a home of the launch's.
    for (const [name, value] of Object.entries(env)) if (value?.includes(token)) delete env[name]
    if (/[\\/]launches[\\/][^\\/]+$/.test(env.GEMINI_CLI_HOME ?? '')) delete env.GEMINI_CLI_HOME
  }
  // The name is too common to be OpenCode's mark by itself.
  if (env.OPENCODE) delete env.AGENT
  for (const name of [...AGENT_MARKS, ...LAUNCH_MARKS]) delete env[name]
}

/** A proxy cannot reach this machine's loopback, and would see the token. Programs differ in which spelling they read. */
export function exemptLoopback(env: Environment): void {
  if (!PROXIES.some((name) => env[name])) return
  const exempt = [env.no_proxy, env.NO_PROXY].flatMap((list) => list?.match(/[^\s,]+/g) ?? [])
  // A star means every host only while it stands alone.
  env.no_proxy = env.NO_PROXY = exempt.includes('*') ? '*' : [...new Set([...exempt, ...LOOPBACK])].join(',')
}
