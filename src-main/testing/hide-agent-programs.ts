import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'

const VERSIONS = new URL('../../resources/setup/agent-versions.json', import.meta.url)
const AGENT_PROGRAMS = Object.keys(JSON.parse(fs.readFileSync(VERSIONS, 'utf8')))

// A real login shell reads the system's profile, which would put the hidden programs back on the PATH.
const LOGIN_SHELL = `#!/bin/sh
if [ -f "$HOME/.profile" ]; then . "$HOME/.profile"; fi
eval "$2"
`

/** `searchPath`, with each folder that holds an agent program replaced by a folder of links to its other programs. */
export function withoutAgentPrograms(searchPath: string, scratch: string): string {
  const isAgent = (name: string) => AGENT_PROGRAMS.includes(path.parse(name).name)
  const folders = searchPath.split(path.delimiter).map((folder, index) => {
    const names = fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? fs.readdirSync(folder) : []
    if (!names.some(isAgent)) return folder
    const links = path.join(scratch, `bin-${index}`)
    fs.mkdirSync(links)
    for (const name of names) if (!isAgent(name)) fs.symlinkSync(path.resolve(folder, name), path.join(links, name))
    return links
  })
  return folders.join(path.delimiter)
}

/** The global set-up of Vitest and Playwright: no test may find, and so run, an agent program of this machine. */
export default function hideAgentPrograms() {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'swarmdeck-path-'))
  process.env.PATH = withoutAgentPrograms(process.env.PATH ?? '', scratch)
  process.env.SHELL = path.join(scratch, 'login-shell')
  fs.writeFileSync(process.env.SHELL, LOGIN_SHELL, { mode: 0o755 })
  return () => fs.rmSync(scratch, { recursive: true, force: true })
}
