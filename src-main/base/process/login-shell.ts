import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import os from 'node:os'
import type { Environment } from './spawn'

// A shell that loads a version manager takes a second or two; one that waits for input never ends.
const TIMEOUT_MS = 5000
// These describe the shell that was asked, and not the user.
const OF_THE_SHELL = ['_', 'PWD', 'OLDPWD', 'SHLVL']
// Oh My Zsh would otherwise ask about an update, or start tmux.
const QUIET = { DISABLE_AUTO_UPDATE: 'true', ZSH_TMUX_AUTOSTARTED: 'true' }

/** The variables that the user's login shell exports. There are none if it fails, or does not answer in time. */
export function loginShellVariables(timeoutMs = TIMEOUT_MS): Promise<Environment> {
  // A profile may print, and what it starts in the background may keep the pipe open.
  const fence = randomUUID()
  const command = `echo ${fence}; /usr/bin/env -0; echo ${fence}`
  const shell = spawn(process.env.SHELL || os.userInfo().shell || '/bin/sh', ['-ilc', command], {
    cwd: os.homedir(),
    env: { ...process.env, ...QUIET, ELECTRON_RUN_AS_NODE: undefined },
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  })
  return new Promise((resolve) => {
    const finish = (listing = ''): void => {
      clearTimeout(timer)
      shell.stdout.destroy()
      shell.unref()
      resolve(parse(listing))
    }
    const timer = setTimeout(() => {
      if (shell.pid && shell.exitCode === null && shell.signalCode === null) process.kill(-shell.pid, 'SIGKILL')
      finish()
    }, timeoutMs)
    let output = ''
    shell.stdout.setEncoding('utf8').on('data', (text: string) => {
      output += text
      const [, listing, after] = output.split(`${fence}\n`)
      if (after !== undefined) finish(listing)
    })
    shell.on('error', () => finish()).on('close', () => finish())
  })
}

function parse(listing: string): Environment {
  const variables: Environment = {}
  for (const entry of listing.split('\0')) {
    const [, name, value] = /^([^=]+)=(.*)$/s.exec(entry) ?? []
    if (name && !OF_THE_SHELL.includes(name) && !(name in QUIET)) variables[name] = value
  }
  return variables
}
